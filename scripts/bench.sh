#!/usr/bin/env bash
# Runs the benchmarks of tests/bench against the installed form of the library.
source "$(dirname "$0")/lib.sh"

stage
need_python
export PYTHONPATH=$ROOT/tests/support
export SCANTOKEN_BENCH_DATA=$CACHE/bench PYTHONDONTWRITEBYTECODE=1 AWS_EC2_METADATA_DISABLED=true
exec python "$ROOT/tests/bench/main.py" "$@"
