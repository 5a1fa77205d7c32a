#!/usr/bin/env bash
# The GoogleTest and cmocka programs, under AddressSanitizer and UndefinedBehaviorSanitizer.
source "$(dirname "$0")/../lib.sh"

build_instrumented address native_tests
run_ctest "$ROOT/build/address"
