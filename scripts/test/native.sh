#!/usr/bin/env bash
# The GoogleTest and cmocka programs.
source "$(dirname "$0")/../lib.sh"

build native_tests
run_ctest "$BUILD"
