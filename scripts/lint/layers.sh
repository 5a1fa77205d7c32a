#!/usr/bin/env bash
# Checks that a core folder includes only those before it, and the command none of them.
source "$(dirname "$0")/../lib.sh"

select_files '^(core|cli)/.*\.(cc|h)$' "$@" || exit 0
awk '
  BEGIN {
    split("base io filter source token columnar files client", order)
    for (i in order) rank[order[i]] = i + 0
    rank["tablets"] = rank["files"]
  }
  /^#include ["<]core\// {
    split(FILENAME, own, "/")
    split($2, other, "/")
    if (own[1] == "core" && (own[2] == other[2] || rank[other[2]] < rank[own[2]])) next
    printf "%s:%d: error: may not include %s\n", FILENAME, FNR, $2
    failed = 1
  }
  END { exit failed }
' "${FILES[@]}"
