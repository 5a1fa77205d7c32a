# shellcheck shell=bash
# What the Go scripts share. Source it after scripts/lib.sh.
GO_DIR=$ROOT/bindings/go
GO_VERSION=1.26

go_is_new_enough() {
  local found
  found=$(go -C "$GO_DIR" env GOVERSION 2>/dev/null) || return 1
  printf '%s\n' "go$GO_VERSION" "$found" | sort --version-sort --check=quiet
}

install_go() {
  [[ -x $1/bin/go ]] && return
  say "installing Go in $1"
  micromamba create --quiet --yes --prefix "$1" --channel conda-forge "go-nocgo=$GO_VERSION" >&2
}

# need_go: puts a new enough Go on PATH, or skips.
need_go() {
  export CGO_ENABLED=1 GOWORK=off
  go_is_new_enough && return
  command -v micromamba >/dev/null || skip "needs Go $GO_VERSION or later, or micromamba to install it"
  locked "$CACHE/go.lock" install_go "$CACHE/go-$GO_VERSION"
  export PATH=$CACHE/go-$GO_VERSION/bin:$PATH CC=${CC:-cc}
}

# go_build PACKAGE PROGRAM: builds against the staged library. Both ends of a pipe may ask at once.
go_build() {
  need_go
  stage
  locked "$2.lock" go -C "$GO_DIR" build -buildvcs=false -o "$2" "$1" >&2
}

list_go_api() {
  go -C "$GO_DIR" run ./internal/listapi "$(go -C "$GO_DIR" list ./scantoken)"
}
