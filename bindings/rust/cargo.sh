# shellcheck shell=bash
# What the Rust scripts share. Source it after scripts/lib.sh.

RUST=$ROOT/bindings/rust
export CARGO_TARGET_DIR=$CACHE/cargo CARGO_BUILD_JOBS=$JOBS

# need_rust: finds a recent enough Rust, installs one with micromamba, or skips.
need_rust() {
  local least=88 version
  PATH=$CACHE/rust/bin:$PATH:$HOME/.cargo/bin
  version=$(cargo --version 2>/dev/null | cut -d. -f2) || true
  ((${version:-0} < least)) || return 0
  command -v micromamba >/dev/null || skip "Rust 1.$least or later is needed: install it with rustup"
  say "installing Rust in $CACHE/rust"
  locked "$CACHE/rust.lock" micromamba create --yes --quiet --prefix "$CACHE/rust" \
    --channel conda-forge "rust>=1.$least" >&2
}

# build_example NAME [--release]: builds against the staged library, and prints the program's path.
build_example() {
  local profile=${2:---debug}
  (cd "$RUST" && cargo build --quiet --locked --all-features --example "$@") || return
  # Checkouts share the target folder, and each has its own library.
  install -m 755 "$CARGO_TARGET_DIR/${profile#--}/examples/$1" "$ROOT/build/rust-$1.$$"
  mv "$ROOT/build/rust-$1.$$" "$ROOT/build/rust-$1"
  echo "$ROOT/build/rust-$1"
}
