#!/usr/bin/env bash
# A tree that was installed and then moved, and programs built against it.
source "$(dirname "$0")/../lib.sh"

build scantoken scantoken_cli
need_python
SCANTOKEN_BUILD=$BUILD pytest --quiet "$ROOT/tests/install"
