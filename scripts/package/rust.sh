#!/usr/bin/env bash
# Copies the crates into the folder given.
source "$(dirname "$0")/../lib.sh"

mkdir -p "$1/rust"
tar --create --exclude=target --exclude=cargo.sh --exclude=outside -C "$ROOT/bindings/rust" . |
  tar --extract -C "$1/rust"
