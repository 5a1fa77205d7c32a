"""The cost of following a tablets table, as the table grows tenfold."""

import random
import tempfile
import time
from functools import partial
from pathlib import Path

import library
import pyarrow
from harness import Report, milliseconds, race, ratio, table, timed
from library import Handle

SIZES = [200_000, 2_000_000]
COMMIT_ROWS = 100
SPEC = {
    "columns": [{"name": "id", "type": "int64"}, {"name": "value", "type": "int64"}],
    "primary_key": ["id"],
    "hash": [{"columns": ["id"], "buckets": 4}],
}


class Follower:
    """A table of `size` rows, and a stream that has caught up with it."""

    def __init__(self, path: Path, size: int) -> None:
        self.size = size
        self.random = random.Random(size)
        self.client = library.new_client()
        self.table = library.create_table(self.client, path, SPEC)
        self.upsert(list(range(size)))
        settings = library.options(start="latest")
        self.stream = Handle("stream", "stream_new", self.table, settings, None, None)
        self.offset = library.bytes_from("stream_initial_offset", self.stream, None)

    def upsert(self, ids: list[int]) -> None:
        values = [self.random.getrandbits(40) for _ in ids]
        rows = pyarrow.record_batch({"id": ids, "value": values})
        library.write(self.table, [rows], mode="upsert")

    def poll(self) -> bytes:
        limits = library.options(max_rows=1_000_000)
        return library.bytes_from("stream_next_offset", self.stream, self.offset, limits, None)

    def step(self) -> int:
        start, self.offset = self.offset, self.poll()
        scan = Handle("scan", "stream_scan", self.stream, start, self.offset, None)
        count = library.lib.stk_scan_token_count(scan)
        tokens = [Handle("token", "scan_token", scan, i) for i in range(count)]
        return sum(library.drain(library.open_scanner(self.client, each)) for each in tokens)

    def micro_batch(self, scattered: bool) -> float:
        first = self.random.randrange(self.size - COMMIT_ROWS)
        among = range(self.size) if scattered else range(first, first + COMMIT_ROWS)
        self.upsert(self.random.sample(among, COMMIT_ROWS))
        start = time.perf_counter()
        rows = self.step()
        seconds = time.perf_counter() - start
        if rows != 2 * COMMIT_ROWS:
            raise RuntimeError(f"{COMMIT_ROWS} updates gave {rows} rows")
        return seconds


def run(report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder:
        followers = {size: Follower(Path(folder) / str(size), size) for size in SIZES}
        results = {
            f"Micro-batch, {keys} keys": race(
                {n: partial(each.micro_batch, keys == "scattered") for n, each in followers.items()}
            )
            for keys in ("neighbouring", "scattered")
        }
        results["Idle poll"] = race({n: timed(each.poll) for n, each in followers.items()})
    small, large = SIZES
    lines = [
        [name, milliseconds(by[small]), milliseconds(by[large]), ratio(by[large] / by[small])]
        for name, by in results.items()
    ]
    header = ["", f"{small:,} rows, ms", f"{large:,} rows, ms", "Larger over smaller"]
    report.add("streams", table(header, lines))
