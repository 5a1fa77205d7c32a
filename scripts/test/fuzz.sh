#!/usr/bin/env bash
# Runs each fuzzer of tests/fuzz, or those in SCANTOKEN_FUZZERS, on the same inputs every time.
# With SCANTOKEN_FUZZ_SECONDS, each instead goes on for that long from where its last such run ended.
source "$(dirname "$0")/../lib.sh"

declare -A runs=([filter]=600 [footer]=600 [manifest]=80 [offset]=50 [orc]=200 [page]=400
  [record]=500 [snappy]=3000 [spec]=300 [token]=150)

# Entropic scheduling, and a search for leaks after each input, cost more than most inputs do. Leaks
# are still found at the end.
usual=(-entropic=0 -detect_leaks=0 -print_funcs=0 -keep_seed=1 -reload=0 -max_len=32768 -timeout=120
  -malloc_limit_mb=1024)

need_packages tzdata
build_instrumented address fuzzers
folder=$ROOT/build/fuzz
mkdir -p "$folder"
# A fuzzer that finds a fault does not remove its tables.
TMPDIR=$(mktemp -d)
export TMPDIR ASAN_OPTIONS=malloc_context_size=8:detect_stack_use_after_return=0
trap 'rm -rf "$TMPDIR"' EXIT

for name in ${SCANTOKEN_FUZZERS:-$(basename -a -s _fuzzer.cc "$ROOT"/tests/fuzz/*_fuzzer.cc)}; do
  if [[ -n ${SCANTOKEN_FUZZ_SECONDS:-} ]]; then
    corpus=$folder/$name
    options=(-max_total_time="$SCANTOKEN_FUZZ_SECONDS")
  else
    corpus=$TMPDIR/$name
    export SCANTOKEN_FUZZ_REPEATABLY=1
    options=(-runs="${runs[$name]}")
  fi
  mkdir -p "$corpus"
  log=$folder/$name.log
  if ! "$ROOT/build/address/bin/fuzz_$name" "${options[@]}" "${usual[@]}" \
    -artifact_prefix="$folder/$name-" "$corpus" 2>"$log"; then
    tail -n 80 "$log" >&2
    die "fuzz_$name found a fault; give it the input that it saved to see the fault again"
  fi
  say "$name: $(awk '$2 == "DONE" { print substr($1, 2), "runs,", $4, "edges" }' "$log")"
done
