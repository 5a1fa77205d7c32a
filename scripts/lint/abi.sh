#!/usr/bin/env bash
# Checks that the header and the library still offer all of the released C ABI.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/scripts/c_interface.sh"

select_files '^(capi/(include/|exports|CMake)|compat/c[.-])' "$@" || exit 0
build scantoken
typed_library "$BUILD/typed.so"
# The first has the types, and the second the symbols that programs will really find.
for library in "$BUILD/typed.so" "$BUILD/lib/libscantoken.so"; do
  report=$(abidiff --no-added-syms --no-architecture --no-default-suppression --harmless \
    compat/c.abi "$library") || die "the released C ABI has changed:"$'\n'"$report"
done
list_constants | keeps_baseline c-constants.txt
