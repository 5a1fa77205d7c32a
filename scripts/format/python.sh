#!/usr/bin/env bash
# Formats Python and sorts its imports.
source "$(dirname "$0")/../lib.sh"

select_files '\.py$' "$@" || exit 0
need_python
ruff check --quiet --select I --fix "${FILES[@]}"
ruff format --quiet "${FILES[@]}"
