#!/usr/bin/env bash
# Checks the Spark connector with Spotless and Error Prone, and against its released API.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/spark/maven.sh"

select_files '^bindings/spark/.*(\.java|pom\.xml)$|^compat/java\.spark' "$@" || exit 0
maven -P lint compiler:compile
spark_maven -P lint -Dbinding.classes="$JAVA_DIR/target/lint/classes" spotless:check test-compile
list_api "$SPARK_DIR/target/lint/classes/org/scantoken/spark" | keeps_baseline java.spark.txt
