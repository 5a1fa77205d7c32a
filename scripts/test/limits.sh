#!/usr/bin/env bash
# The installed library at and past its limits, under caps on memory and time, and held to its
# allowed roots. Arguments go to pytest.
source "$(dirname "$0")/../lib.sh"

stage
need_python
cd "$ROOT"
AWS_EC2_METADATA_DISABLED=true pytest --quiet tests/limits "$@"
