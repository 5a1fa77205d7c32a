#!/usr/bin/env bash
# The handles that threads may share, through the C ABI, under ThreadSanitizer.
source "$(dirname "$0")/../lib.sh"

build_instrumented thread test_threads
# The program's status then tells of failed tests and crashes, and the script's of races.
export TSAN_OPTIONS="exitcode=0 abort_on_error=1 suppressions='$ROOT/tests/threads/suppressions.txt'"
run_tests() {
  "$ROOT/build/thread/bin/test_threads" "$@" 2>&1 | python3 "$ROOT/scripts/race_reports.py"
}

# expect_race TEST FUNCTION: the test must fail, for a race in that function.
expect_race() {
  local report
  if report=$(run_tests --gtest_also_run_disabled_tests --gtest_filter="Misuse.*$1") ||
    [[ $report != *"ThreadSanitizer: data race"*"$2"* ]]; then
    die "a deliberate race in $2 went unreported: $report"
  fi
}

run_tests --gtest_brief=1
expect_race TwoThreadsChangeOneHandle stk_values_add_int64
expect_race OneThreadFreesAHandleThatAnotherUsed stk_values_free
