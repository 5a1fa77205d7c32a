"""The cost of a one-row commit as a table's history grows."""

import random
import re
import tempfile
import time
from pathlib import Path

import library
import pyarrow
from harness import Report, ratio, table

MARKS = [100, 1_000, 10_000]
WINDOW = 100
SPEC = {
    "columns": [{"name": "id", "type": "int64"}, {"name": "note", "type": "string"}],
    "primary_key": ["id"],
}


def spent() -> tuple[float, float, int]:
    """This process's seconds, processor seconds, and bytes read and written so far."""
    moved = re.findall(r"[rw]char: (\d+)", Path("/proc/self/io").read_text())
    return time.perf_counter(), time.process_time(), sum(map(int, moved))


def run(report: Report) -> None:
    keys = random.Random(1)
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        target = library.create_table(library.new_client(), Path(folder), SPEC)

        def commit(times: int) -> None:
            for _ in range(times):
                row = pyarrow.record_batch({"id": [keys.getrandbits(40)], "note": ["one row"]})
                library.write(target, [row], mode="upsert")

        done = 0
        for mark in MARKS:
            commit(mark - done)
            before = spent()
            commit(WINDOW)
            costs.append([(b - a) / WINDOW for a, b in zip(before, spent(), strict=True)])
            done = mark + WINDOW
    lines = [
        [
            f"{mark:,}",
            f"{seconds * 1000:.1f}",
            f"{processor * 1000:.1f}",
            f"{moved / 1024:.0f}",
            ratio(seconds / costs[0][0]),
        ]
        for mark, (seconds, processor, moved) in zip(MARKS, costs, strict=True)
    ]
    header = ["Earlier commits", "ms", "Processor ms", "KiB read and written", "Time over first"]
    report.add("commits", table(header, lines))
