#!/usr/bin/env bash
# Fuzzes the Snappy decoder under sanitizers, for SCANTOKEN_FUZZ_SECONDS (default 10).
source "$(dirname "$0")/../lib.sh"

configure "$BUILD"
need_packages clang-19 libclang-rt-19-dev
folder=$ROOT/build/fuzz
mkdir -p "$folder/snappy"
clang++-19 -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  -I "$ROOT" -isystem "$ARROW_DIR/include" -o "$folder/snappy_fuzzer" \
  "$ROOT/tests/fuzz/snappy_fuzzer.cc" "$ROOT/core/columnar/parquet/snappy.cc" \
  "$ARROW_DIR"/lib/libarrow.so.* -Wl,-rpath,"$ARROW_DIR/lib"
"$folder/snappy_fuzzer" -max_total_time="${SCANTOKEN_FUZZ_SECONDS:-10}" -max_len=8192 -len_control=20 \
  -verbosity=0 -print_final_stats=1 -artifact_prefix="$folder/" "$folder/snappy"
