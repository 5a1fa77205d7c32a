#!/usr/bin/env bash
# Tables on a real S3 server, which the tests start and stop on loopback.
source "$(dirname "$0")/../lib.sh"

SCANTOKEN_MINIO=$("$ROOT/scripts/fetch-minio.sh")
[[ -n $SCANTOKEN_MINIO ]] || skip "the S3 tests need micromamba to install their server"
export SCANTOKEN_MINIO

stage
need_python
cd "$ROOT"
pytest --quiet tests/s3 "$@"
