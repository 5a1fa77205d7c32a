#!/usr/bin/env bash
# Checks the formatting of Rust, lints it, and checks that the frozen API still holds.
source "$(dirname "$0")/../lib.sh"
source "$ROOT/bindings/rust/cargo.sh"

# Compiles compat/rust.rs as a user's crate that names its own Arrow. With the workspace's versions
# and profile, and the features that tempfile turns on, no dependency is checked again.
check_frozen_api() {
  local folder=$ROOT/build/rust-compat
  mkdir -p "$folder"
  cp Cargo.lock "$folder"
  cat >"$folder/Cargo.toml" <<TOML
workspace = {}
package = { name = "frozen", edition = "2024" }
lib = { path = "../../compat/rust.rs" }
profile.dev = { opt-level = 1, debug = false }

[dependencies]
arrow-array = "60"
arrow-schema = "60"
scantoken = { path = "../../bindings/rust/scantoken", features = ["serde"] }
scantoken-sys = { path = "../../bindings/rust/scantoken-sys" }
serde = "1"
tempfile = "3"
TOML
  (cd "$folder" && cargo check --quiet) || die "the Rust API no longer fits compat/rust.rs"
}

select_files '\.rs$|^bindings/rust/.*Cargo\.' "$@" || exit 0
need_rust
cd "$RUST"
cargo fmt --check
cargo clippy --quiet --locked --all-features --all-targets -- --deny warnings
cargo clippy --quiet --locked --no-default-features -- --deny warnings
check_frozen_api
