#!/usr/bin/env bash
# Checks the Java binding with Spotless and Error Prone, and against its released API.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/java/maven.sh"

select_files '^bindings/java/.*(\.java|\.awk|pom\.xml)$|^compat/java\.txt$' "$@" || exit 0
maven -P lint spotless:check compiler:compile compiler:testCompile@default-testCompile
list_api "$JAVA_DIR/target/lint/classes/org/scantoken" | keeps_baseline java.txt
