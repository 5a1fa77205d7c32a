#!/usr/bin/env bash
# Makes a new golden set in tests/golden/NAME. One that exists is never made again.
source "$(dirname "$0")/lib.sh"

folder=$ROOT/tests/golden/${1:?usage: scripts/golden.sh NAME}
[[ ! -e $folder ]] || die "$folder exists, and a released set must not change"
stage
need_python
PYTHONPATH=$ROOT/tests/support python "$ROOT/tests/golden/make.py" "$folder"
