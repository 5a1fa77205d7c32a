#!/usr/bin/env bash
# Lints C and C++.
source "$(dirname "$0")/../lib.sh"

select_files '\.(c|cc|h)$' "$@" || exit 0
# The newer one does not walk system headers, which halves its time. Not every system has it.
tidy=clang-tidy-22
need_packages "$tidy" || { tidy=clang-tidy-19 && need_packages "$tidy"; }
need_jdk
build schema_headers
python3 scripts/tidy.py --program "$tidy" --build "$BUILD" --cache "$CACHE/tidy" --jobs "$JOBS" "${FILES[@]}"
