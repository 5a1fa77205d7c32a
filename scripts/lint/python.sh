#!/usr/bin/env bash
# Checks the formatting of Python, lints it, and checks the types of all but tests.
source "$(dirname "$0")/../lib.sh"

select_files '\.py$' "$@" || exit 0
need_python
status=0
ruff format --quiet --diff "${FILES[@]}" || status=1
ruff check --quiet "${FILES[@]}" || status=1

# Scripts import their neighbours, so each folder is checked by itself.
while read -r folder; do
  mypy --no-error-summary "$folder"/*.py || status=1
done < <(printf '%s\n' "${FILES[@]}" | grep -E '^tests/bench/|^(scripts|cmake|examples)/' |
  xargs -r dirname | sort -u)
exit $status
