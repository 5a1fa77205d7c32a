#!/usr/bin/env bash
# Builds the C example against the installed library, and runs it.
source "$(dirname "$0")/../lib.sh"

stage
program=$ROOT/build/example-c
# shellcheck disable=SC2162  # pkg-config escapes spaces with backslashes.
read -a flags < <(pkg-config --cflags --libs scantoken)

# Both ends of a pipe may build at once.
cc -O2 "$ROOT/examples/c/example.c" "${flags[@]}" -o "$program.$$"
mv "$program.$$" "$program"
exec "$program" "$@"
