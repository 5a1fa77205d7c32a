#!/usr/bin/env bash
# Checks the Java binding with Spotless and Error Prone.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/java/maven.sh"

select_files '^bindings/java/.*(\.java|pom\.xml)$' "$@" || exit 0
maven -P lint spotless:check compiler:compile compiler:testCompile@default-testCompile
