#!/usr/bin/env bash
# Builds the Go example against the installed library, and runs it.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/go/toolchain.sh"

go_build ./example "$ROOT/build/example-go"
exec "$ROOT/build/example-go" "$@"
