#!/usr/bin/env bash
# Tokens that pass between C, Go, Rust, Java and Python.
source "$(dirname "$0")/../lib.sh"

stage
need_python
for language in $(names_in driver); do
  command=$(run_one driver "$language")
  export "SCANTOKEN_DRIVER_${language^^}=$command"
done
pytest --quiet "$ROOT/tests/interop" "$@"
