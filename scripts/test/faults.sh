#!/usr/bin/env bash
# The installed command on a full disk. The simulated faults are in the `native` suite.
source "$(dirname "$0")/../lib.sh"

stage
need_python
cd "$ROOT"
# In a namespace of its own any user may mount a small disk, which no other process sees.
isolated=(unshare --map-root-user --mount env SCANTOKEN_OWN_MOUNTS=1)
"${isolated[@]}" mount -t tmpfs none "$BUILD" 2>/dev/null || isolated=()
"${isolated[@]}" pytest --quiet tests/faults
