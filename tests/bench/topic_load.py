"""Loading lineitem into a tablets table, beside pyarrow sorting and writing it."""

import multiprocessing
import re
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import library
import lineitem
import pyarrow
import pyarrow.parquet
from harness import Report, race, ratio, table, timed

SORTED = ["l_orderkey", "l_linenumber"]
UNSORTED = ["l_partkey", *SORTED]
CASES = [("sorted", SORTED, 1), ("unsorted", UNSORTED, 1), ("unsorted", UNSORTED, 16)]
LARGE_CASES = [("sorted", SORTED, 1), ("unsorted", UNSORTED, 16)]


def load(source: Path, key: list[str], tablets: int) -> tuple[float, int]:
    """The seconds that it takes apart from reading `source`, and the process's peak MiB."""
    reading = 0.0

    def batches() -> Iterator[pyarrow.RecordBatch]:
        nonlocal reading
        file = pyarrow.parquet.ParquetFile(source, pre_buffer=False)
        for group in range(file.num_row_groups):
            begin = time.perf_counter()
            rows = file.read_row_group(group, use_threads=False)
            reading += time.perf_counter() - begin
            yield from rows.to_batches()

    spec = {
        "columns": lineitem.columns(pyarrow.parquet.read_schema(source)),
        "primary_key": key,
        "hash": [{"columns": ["l_orderkey"], "buckets": tablets}] if tablets > 1 else [],
    }
    with tempfile.TemporaryDirectory(dir=source.parent.parent) as folder:
        start = time.perf_counter()
        library.write(library.create_table(library.new_client(), Path(folder), spec), batches())
        seconds = time.perf_counter() - start - reading
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return seconds, int(peak[0]) >> 10


def load_apart(scale: int, key: list[str], tablets: int) -> tuple[float, int]:
    """In a new process, since peak memory never goes down."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(load, lineitem.from_tpchgen(scale), key, tablets).result()


def run(report: Report) -> None:
    rows = lineitem.rows()

    def sort_and_write(key: list[str]) -> None:
        with tempfile.TemporaryDirectory(dir=lineitem.from_tpchgen().parent.parent) as folder:
            ordered = rows.sort_by([(name, "ascending") for name in key])
            pyarrow.parquet.write_table(ordered, Path(folder) / "rows.parquet")

    def ours(key: list[str], tablets: int) -> float:
        return load_apart(1, key, tablets)[0]

    lines = []
    for order, key, tablets in CASES:
        peer = timed(partial(sort_and_write, key))
        times = race({"ours": partial(ours, key, tablets), "pyarrow": peer})
        seconds = [f"{each:.1f}" for each in times.values()]
        lines.append([order, tablets, *seconds, ratio(times["ours"] / times["pyarrow"])])
    header = ["Input", "Tablets", "scantoken s", "pyarrow s", "Time over pyarrow's"]
    report.add("load-time", table(header, lines))

    lines = []
    for order, key, tablets in LARGE_CASES:
        took, peak = load_apart(10, key, tablets)
        lines.append([order, f"{tablets:,}", f"{took:.0f}", peak])
    report.add("load-memory", table(["Input", "Tablets", "s", "Peak resident MiB"], lines))
