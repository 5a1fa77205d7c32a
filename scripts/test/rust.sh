#!/usr/bin/env bash
# The Rust crates, and projects outside the checkout that use them.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/rust/cargo.sh"

need_rust
stage
need_python
cd "$RUST"
cargo test --quiet --locked --all-features
pytest --quiet outside
