#!/usr/bin/env bash
# Records the schemas, without their comments.
source "$(dirname "$0")/../lib.sh"

mkdir -p "$ROOT/compat/schema"
for schema in "$ROOT"/schema/*.fbs; do
  sed -E '/^ *(\/\/|$)/d' "$schema" >"$ROOT/compat/schema/${schema##*/}"
done
