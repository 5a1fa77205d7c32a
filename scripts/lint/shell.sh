#!/usr/bin/env bash
# Lints the shell scripts.
source "$(dirname "$0")/../lib.sh"

select_files '\.sh$|^dev$|^\.ci/run$' "$@" || exit 0
need_packages shellcheck
shellcheck "${FILES[@]}"
