#!/usr/bin/env bash
# Records the public classes of the Java binding and the Spark connector.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/spark/maven.sh"

spark_build
list_api "$JAVA_DIR/target/classes/org/scantoken" >"$ROOT/compat/java.txt"
list_api "$SPARK_DIR/target/classes/org/scantoken/spark" >"$ROOT/compat/java.spark.txt"
