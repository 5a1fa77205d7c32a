#!/usr/bin/env bash
# Builds the Go interop driver, and prints the command that runs it.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/go/toolchain.sh"

go_build ./internal/driver "$ROOT/build/driver-go"
printf '%q\n' "$ROOT/build/driver-go"
