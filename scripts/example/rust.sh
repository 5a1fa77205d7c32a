#!/usr/bin/env bash
# Builds the Rust example against the installed library, and runs it.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/rust/cargo.sh"

need_rust
stage
program=$(build_example example)
exec "$program" "$@"
