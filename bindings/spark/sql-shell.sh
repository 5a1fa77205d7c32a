#!/usr/bin/env bash
# sql-shell.sh WAREHOUSE: runs each line of input in local Spark, for the benchmark.
source "$(dirname "$0")/../../scripts/lib.sh"
source "$ROOT/bindings/spark/maven.sh"

spark_build
target=$SPARK_DIR/target
SPARK_LOCAL_IP=127.0.0.1 exec java "@$SPARK_DIR/src/test/jvm.options" \
  -cp "$SPARK_JAR:$target/test-classes:$(cat "$target/classpath")" org.scantoken.spark.SqlShell "$@"
