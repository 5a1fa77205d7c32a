#!/usr/bin/env bash
# Checks that the schemas only add to the released ones.
source "$(dirname "$0")/../lib.sh"

select_files '\.fbs$' "$@" || exit 0
need_packages flatbuffers-compiler python3
for released in compat/schema/*.fbs; do
  flatc --conform "$released" --conform-includes compat/schema -I schema "${released#compat/}"
done
python3 scripts/schema_facts.py schema/*.fbs |
  keeps_all <(python3 scripts/schema_facts.py compat/schema/*.fbs)
