#!/usr/bin/env bash
# Shows scantoken at work on sample tables in a temporary folder, and fails if a result is wrong.
# It builds the command unless SCANTOKEN_BIN names one.
source "$(dirname "$0")/lib.sh"

[[ -n ${SCANTOKEN_BIN:-} ]] || stage
PATH=$(dirname "$(realpath "$SCANTOKEN_BIN")"):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

heading() { printf '\n== %s\n' "$*"; }

# show COMMAND...: prints a command on standard error, and runs it.
show() {
  local word line='$'
  for word; do
    if [[ $word == *[' <>']* ]]; then line+=" \"$word\""; else line+=" $word"; fi
  done
  echo "$line" >&2
  "$@"
}

# agree WHAT EXPECTED FOUND
agree() {
  [[ -n $2 && $2 == "$3" ]] || die "$1: expected $2, found $3"
  echo "ok: $1: $3"
}

# The rows of CSV files, without their headers.
rows() { tail -q -n +2 "$@"; }

total() { rows "$@" | awk -F, '{ cents += $2 } END { printf "%d rows, %.0f cents\n", NR, cents }'; }

make_sales() {
  awk 'BEGIN {
    print "id,day,shop,cents"
    for (id = 0; id < 200000; id++) {
      printf "%d,2026-%02d-%02d,shop-%d,%d\n", id, id / 50000 + 1, id % 28 + 1, id % 17, id * 7919 % 20000
    }
  }' >sales.csv
  scantoken create staging --like sales.csv --key id >/dev/null
  scantoken write staging sales.csv >/dev/null
  local month
  for month in 1 2 3 4; do
    mkdir -p "sales/month=$month"
    scantoken scan staging --fault-tolerant --to "sales/month=$month/part.parquet" \
      --where "id >= $(((month - 1) * 50000)) AND id < $((month * 50000))"
  done
}

plan_and_read() {
  heading "1. Plan a Parquet table, and read each token in a process of its own"
  local scan=(sales --columns "id,cents" --where "month >= 2 AND cents > 15000") token worker workers=()
  show scantoken explain "${scan[@]}" --split-size 400KiB
  show scantoken plan "${scan[@]}" --split-size 400KiB >tokens
  while read -r token; do
    scantoken read --to "worker-${#workers[@]}.csv" <<<"$token" &
    workers+=($!)
  done <tokens
  for worker in "${workers[@]}"; do wait "$worker"; done
  show scantoken scan "${scan[@]}" --to direct.csv
  agree "${#workers[@]} workers and a direct read" "$(total direct.csv)" "$(total worker-*.csv)"
  awk -F, -v OFS=, 'NR == 1 || ($1 >= 50000 && $4 > 15000) { print $1, $4 }' sales.csv >source.csv
  agree "the same sum, made by awk from the source" "$(total source.csv)" "$(total direct.csv)"
}

lose_a_node() {
  heading "2. A table with two replicas loses one of its three nodes"
  cat >spec.json <<SPEC
{"columns": [{"name": "id", "type": "int64", "nullable": false}, {"name": "day", "type": "date"},
             {"name": "shop", "type": "string"}, {"name": "cents", "type": "int64"}],
 "primary_key": ["id"],
 "hash": [{"columns": ["id"], "buckets": 3}],
 "nodes": [{"host": "w1", "location": "/rack1", "uri": "$work/w1"},
           {"host": "w2", "location": "/rack2", "uri": "$work/w2"},
           {"host": "w3", "location": "/rack3", "uri": "$work/w3"}],
 "replicas": 2}
SPEC
  show scantoken create orders --spec spec.json >/dev/null
  show scantoken write orders sales.csv
  show scantoken explain orders --fault-tolerant
  show scantoken plan orders --fault-tolerant >tokens
  scantoken read tokens --to whole.csv
  agree "checksum of the sorted rows" "$(rows sales.csv | cksum)" "$(rows whole.csv | sort -n | cksum)"
  show rm -r w1
  show scantoken read tokens --host w1 --to without-w1.csv
  agree "checksum without w1" "$(rows whole.csv | cksum)" "$(rows without-w1.csv | cksum)"
  show scantoken repair orders
}

interrupt_a_worker() {
  heading "3. Interrupt a worker, and finish its work in another"
  # The worker writes to a pipe that is not read yet, so the signal finds it in mid-scan.
  mkfifo pipe
  echo '$ scantoken read tokens --checkpoint rest &' >&2
  scantoken read tokens --checkpoint rest >pipe &
  local worker=$! header
  {
    read -r header
    show kill -TERM "$worker"
    echo "$header"
    cat
  } <pipe >first.csv
  wait "$worker"
  [[ -s rest ]] || die "the worker was not interrupted"
  show scantoken read rest --to second.csv
  echo "the first worker wrote $(rows first.csv | wc -l) rows, the second $(rows second.csv | wc -l)"
  agree "checksum of both" "$(rows whole.csv | cksum)" "$(rows first.csv second.csv | cksum)"
}

make_sales
plan_and_read
lose_a_node
interrupt_a_worker
heading "Every check passed"
