#!/usr/bin/env bash
# The installed command, and its agreement with other readers and writers.
source "$(dirname "$0")/../lib.sh"

stage
need_python
cd "$ROOT"
pytest --quiet tests/cli
