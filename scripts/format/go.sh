#!/usr/bin/env bash
# Formats Go.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/go/toolchain.sh"

select_files '\.go$' "$@" || exit 0
need_go
gofmt -s -w "${FILES[@]}"
