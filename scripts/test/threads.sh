#!/usr/bin/env bash
# The handles that threads may share, through the C ABI, under ThreadSanitizer.
source "$(dirname "$0")/../lib.sh"

build_instrumented thread test_threads
program=$ROOT/build/thread/bin/test_threads
export TSAN_OPTIONS="halt_on_error=1 suppressions='$ROOT/tests/threads/suppressions.txt'"
"$program" --gtest_brief=1

report=$("$program" --gtest_also_run_disabled_tests --gtest_filter='Misuse.*' 2>&1) || true
[[ $report == *"ThreadSanitizer: data race"*stk_values_add_int64* ]] ||
  die "a deliberate race in the library went unreported: $report"
