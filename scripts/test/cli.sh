#!/usr/bin/env bash
# The installed command, and its agreement with other readers and writers.
source "$(dirname "$0")/../lib.sh"

stage
need_python
export SCANTOKEN_FLIGHTS=$CACHE/nycflights13
locked "$SCANTOKEN_FLIGHTS.lock" "$ROOT/scripts/fetch-flights.sh" "$SCANTOKEN_FLIGHTS"
cd "$ROOT"
pytest --quiet tests/cli
