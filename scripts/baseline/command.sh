#!/usr/bin/env bash
# Records the command's flags and JSON keys in compat/command.txt, which the cli suite checks.
source "$(dirname "$0")/../lib.sh"

stage
need_python
listing=$(python "$ROOT/tests/cli/surface.py")
echo "$listing" >"$ROOT/compat/command.txt"
