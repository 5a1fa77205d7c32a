#!/usr/bin/env bash
# The installed library inside other programs: C, C++, Java, and Python beside pyarrow.
source "$(dirname "$0")/../lib.sh"

other_version=23.0.1
stage
need_python
need_jdk

export SCANTOKEN_OTHER_PYARROW=$VENV/pyarrow-$other_version
fetch_other_pyarrow() {
  [[ -d $SCANTOKEN_OTHER_PYARROW ]] && return
  say "fetching pyarrow $other_version"
  pip install --quiet --disable-pip-version-check --upgrade \
    --target "$SCANTOKEN_OTHER_PYARROW.new" "pyarrow==$other_version"
  mv "$SCANTOKEN_OTHER_PYARROW"{.new,}
}
locked "$VENV.lock" fetch_other_pyarrow

pytest --quiet "$ROOT/tests/load"
