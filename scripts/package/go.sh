#!/usr/bin/env bash
# Copies the Go module into the folder given.
source "$(dirname "$0")/../lib.sh"

tar --create --exclude=toolchain.sh --exclude=internal --exclude='*_test.go' -C "$ROOT/bindings" go |
  tar --extract -C "$1"
