#!/usr/bin/env bash
# Formats the Java binding.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/java/maven.sh"

select_files '^bindings/java/.*\.java$' "$@" || exit 0
maven spotless:apply
