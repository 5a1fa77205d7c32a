#!/usr/bin/env bash
# Puts the Spark connector's jar, which carries the library, in the folder given.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/spark/maven.sh"

spark_build
cp "$SPARK_JAR" "$1"
