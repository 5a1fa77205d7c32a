#!/usr/bin/env bash
# Checks the formatting of C and C++.
source "$(dirname "$0")/../lib.sh"

select_files '\.(c|cc|h)$' "$@" || exit 0
need_packages clang-format-19
clang-format-19 --dry-run --Werror "${FILES[@]}"
