#!/usr/bin/env bash
# Formats Rust.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/rust/cargo.sh"

select_files '\.rs$' "$@" || exit 0
need_rust
cd "$RUST"
cargo fmt
