#!/usr/bin/env bash
# Installs the Spark connector's jar under the prefix given, if it can be built here.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/spark/maven.sh"

if ! javac --release 17 --version &>/dev/null || ! command -v mvn >/dev/null; then
  say "the Spark connector is left out: it needs JDK 17 or later, and Maven"
  exit 0
fi
spark_build
install -D -m 644 "$SPARK_JAR" "$1/share/scantoken/scantoken-spark.jar"
