#!/usr/bin/env bash
# Records the Go API as released.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/go/toolchain.sh"

need_go
stage
api=$(list_go_api)
echo "$api" >"$ROOT/compat/go.txt"
