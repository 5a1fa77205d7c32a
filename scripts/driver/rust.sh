#!/usr/bin/env bash
# Builds the Rust driver of the cross-language tests, and prints the command that runs it.
# The benchmark passes --release.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/rust/cargo.sh"

need_rust
stage
program=$(build_example driver "$@")
printf '%q\n' "$program"
