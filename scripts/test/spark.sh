#!/usr/bin/env bash
# The Spark connector, in local Spark and on separate executor processes.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/spark/maven.sh"

spark_build
need_python
SCANTOKEN_MINIO=$("$ROOT/scripts/fetch-minio.sh")
export SCANTOKEN_MINIO
# Not through spark_maven, whose lock would hold up other builds for minutes.
mvn --batch-mode --quiet --file "$SPARK_DIR/pom.xml" surefire:test "$@" </dev/null
[[ -n $SCANTOKEN_MINIO ]] || skip "the S3 test needs micromamba to install its server"
