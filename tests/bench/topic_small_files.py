"""One key looked up in 5,000 small files under 100 partition folders."""

from dataclasses import replace
from pathlib import Path

import lineitem
import pyarrow.parquet
from engines import Query
from harness import Report, cached, milliseconds, ratio, table
from workers import PEERS, THREAD_COUNTS, arena, fastest_peer

PARTITIONS, FILES_IN_EACH, ROWS_IN_EACH = 100, 50, 200


def make(folder: Path) -> None:
    rows = lineitem.rows()
    for index in range(PARTITIONS * FILES_IN_EACH):
        path = folder / f"part={index // FILES_IN_EACH}" / f"{index}.parquet"
        path.parent.mkdir(exist_ok=True)
        pyarrow.parquet.write_table(rows.slice(index * ROWS_IN_EACH, ROWS_IN_EACH), path)


def run(report: Report) -> None:
    folder = cached("small-files-1", make)
    part = 42
    file = folder / f"part={part}" / f"{part * FILES_IN_EACH + 7}.parquet"
    key = pyarrow.parquet.read_table(file)["l_orderkey"][ROWS_IN_EACH // 2]
    lookups = {
        "order key": f"l_orderkey = {key}",
        "order key and partition": f"l_orderkey = {key} AND part = {part}",
    }
    lines = []
    for threads in THREAD_COUNTS:
        with arena(threads) as engines:
            for name, where in lookups.items():
                query = Query(str(folder), where=where, partitioned=True)
                ours = {"union": query, "first": replace(query, schema="first")}
                seconds = engines.race(query, ours, engines.check(query, ours))
                times = [milliseconds(seconds[each]) for each in [*ours, *PEERS]]
                speedups = [ratio(fastest_peer(seconds) / seconds[each]) for each in ours]
                lines.append([name, threads, *times, *speedups])
    header = ["Filter", "Threads", "`schema=union`", "`schema=first`", *PEERS]
    report.add("small-files", table([*header, "Speedup, union", "Speedup, first"], lines))
