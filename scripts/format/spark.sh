#!/usr/bin/env bash
# Formats the Spark connector.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/spark/maven.sh"

select_files '^bindings/spark/.*\.java$' "$@" || exit 0
spark_maven spotless:apply
