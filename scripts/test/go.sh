#!/usr/bin/env bash
# The Go binding, and new projects that use it.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/go/toolchain.sh"

need_go
stage
need_python
cd "$GO_DIR"
GOEXPERIMENT=cgocheck2 go test -count=1 -vet=off -race ./scantoken
# The race detector's own memory would hide a leak.
go test -count=1 -vet=off -run Leak ./scantoken
go test -count=1 -vet=off ./internal/listapi
pytest --quiet "$ROOT/tests/go"
