#!/usr/bin/env bash
# Records the public API of the Rust crates in compat/rust.rs, which ./dev lint compiles.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/rust/cargo.sh"

need_rust
need_python
cd "$RUST"
# Rustdoc gives JSON only when unstable options are allowed. Cargo must not see that, or it would
# check every dependency again.
rustdoc=$(mktemp)
trap 'rm -f "$rustdoc"' EXIT
printf '#!/bin/sh\nRUSTC_BOOTSTRAP=1 exec rustdoc "$@"\n' >"$rustdoc"
chmod +x "$rustdoc"
for crate in scantoken scantoken-sys; do
  RUSTDOC=$rustdoc cargo rustdoc --quiet --locked --all-features --lib --package "$crate" -- \
    -Z unstable-options --output-format json
done
pins=$(python "$ROOT/scripts/baseline/rust_pins.py" "$CARGO_TARGET_DIR"/doc/scantoken{,_sys}.json)
echo "$pins" >"$ROOT/compat/rust.rs"
