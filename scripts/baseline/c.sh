#!/usr/bin/env bash
# Records the C ABI and the header's constants.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/scripts/c_interface.sh"

mkdir -p "$ROOT/build"
typed_library "$ROOT/build/typed.so"
abidw --no-architecture --no-corpus-path --no-comp-dir-path --no-elf-needed --no-show-locs \
  --type-id-style hash --out-file "$ROOT/compat/c.abi" "$ROOT/build/typed.so"
list_constants >"$ROOT/compat/c-constants.txt"
