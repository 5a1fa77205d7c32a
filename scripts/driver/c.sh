#!/usr/bin/env bash
# Builds the C driver of the cross-language tests, and prints the command that runs it.
source "$(dirname "$0")/../lib.sh"

build interop_driver
printf '%q\n' "$BUILD/bin/interop_driver"
