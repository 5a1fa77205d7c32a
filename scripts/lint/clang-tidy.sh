#!/usr/bin/env bash
# Lints C and C++.
source "$(dirname "$0")/../lib.sh"

select_files '\.(c|cc|h)$' "$@" || exit 0
need_clang_tidy
need_jdk
build schema_headers
python3 scripts/tidy.py --program "$TIDY" --build "$BUILD" --cache "$CACHE/tidy" --jobs "$JOBS" "${FILES[@]}"
