#!/usr/bin/env bash
# Checks the formatting of Rust, and lints it.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/rust/cargo.sh"

select_files '\.rs$' "$@" || exit 0
need_rust
cd "$RUST"
cargo fmt --check
cargo clippy --quiet --locked --all-features --all-targets -- --deny warnings
