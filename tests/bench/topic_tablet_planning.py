"""Planning and serializing the tokens of tables with up to 10,000 tablets."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import library
from harness import Report, milliseconds, race, table, timed

BUCKETS, KEYS_IN_RANGE = 4, 1000
KEYS_IN_100_TABLETS = 100 // BUCKETS * KEYS_IN_RANGE


def create(client: library.Handle, folder: Path, tablets: int) -> library.Handle:
    splits = [[index * KEYS_IN_RANGE] for index in range(1, tablets // BUCKETS)]
    spec = {
        "columns": [{"name": "id", "type": "int64"}, {"name": "value", "type": "double"}],
        "primary_key": ["id"],
        "hash": [{"columns": ["id"], "buckets": BUCKETS}],
        "range": {"splits": splits},
    }
    return library.create_table(client, folder / str(tablets), spec)


def planner(handle: library.Handle, where: str | None) -> Callable[[], int]:
    return lambda: len(library.plan(handle, where, snapshot="latest"))


def run(report: Report) -> None:
    client = library.new_client()
    with tempfile.TemporaryDirectory() as folder:
        tables = {count: create(client, Path(folder), count) for count in (100, 1000, 10_000)}
        plans = {
            (where, count): planner(handle, where)
            for where in (None, f"id < {KEYS_IN_100_TABLETS}", "id = 12345")
            for count, handle in tables.items()
        }
        seconds = race({key: timed(plan) for key, plan in plans.items()})
        lines = []
        for (where, count), plan in plans.items():
            tokens, spent = plan(), seconds[where, count]
            label = f"`{where}`" if where else "none"
            each = f"{spent / tokens * 1e6:,.1f}"
            lines.append([label, f"{count:,}", f"{tokens:,}", milliseconds(spent), each])
    report.add("tablet-planning", table(["Filter", "Tablets", "Tokens", "ms", "µs a token"], lines))
