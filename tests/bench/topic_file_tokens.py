"""What splitting and resuming a token of Parquet files cost, beside reading it whole."""

from collections.abc import Callable, Sequence
from pathlib import Path

import library
import lineitem
import pyarrow.parquet
from harness import Report, cached, milliseconds, race, ratio, table, timed
from library import Handle

PARTS = 8


def one_row_group() -> Path:
    def make(folder: Path) -> None:
        rows = lineitem.rows()
        path = folder / "lineitem.parquet"
        pyarrow.parquet.write_table(rows, path, row_group_size=len(rows), write_page_index=True)

    return cached("lineitem-one-row-group-1", make) / "lineitem.parquet"


def reading(client: Handle, tokens: Sequence[Handle], rows: int) -> Callable[[], float]:
    def read() -> None:
        found = sum(library.drain(library.open_scanner(client, token)) for token in tokens)
        if found != rows:
            raise RuntimeError(f"read {found} rows, not {rows}")

    return timed(read)


def measure(path: Path) -> list[str]:
    client = library.new_client()
    rows = pyarrow.parquet.read_metadata(path).num_rows
    (whole,) = library.plan(library.open_table(client, path), split_size="1TiB")
    scanner = library.open_scanner(client, whole)
    delivered = library.drain(scanner, rows * 9 // 10)
    rest = Handle("token", "scanner_checkpoint", scanner)
    seconds = race(
        {
            "whole": reading(client, [whole], rows),
            "parts": reading(client, library.split(client, whole, PARTS), rows),
            "rest": reading(client, [rest], rows - delivered),
        }
    )
    shares = [ratio(seconds[key] / seconds["whole"]) for key in ("parts", "rest")]
    return [milliseconds(seconds["whole"]), *shares]


def run(report: Report) -> None:
    layouts = {"Six row groups": lineitem.from_pyarrow(), "One row group": one_row_group()}
    header = ["File", "Whole token, ms", f"All {PARTS} parts", "Resumed at 90%"]
    lines = [[name, *measure(path)] for name, path in layouts.items()]
    report.add("file_tokens", table(header, lines))
