#!/usr/bin/env bash
# Checks the formatting of Go and that its released API is kept, and runs go vet and staticcheck.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/go/toolchain.sh"

select_files '\.go$|/go\.(mod|sum)$|^compat/go\.txt$' "$@" || exit 0
need_go
stage

version=0.8.2
tools=$CACHE/staticcheck-$version
[[ -x $tools/staticcheck ]] || GOBIN=$tools go install "honnef.co/go/tools/cmd/staticcheck@v$version"

cd "$GO_DIR"
status=0
differences=$(gofmt -s -d .) || status=1
[[ -z $differences ]] || { echo "$differences" && status=1; }
go mod tidy -diff || status=1
go vet ./... || status=1
"$tools/staticcheck" ./... || status=1
list_go_api | keeps_baseline go.txt || status=1
exit $status
