"""Races engines on a query, each in a process of its own, and checks that they agree."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import engines
from engines import Query
from harness import race

PEERS = ["Polars", "DuckDB", "pyarrow"]
THREAD_COUNTS = [1, 2]


class Worker:
    def __init__(self, engine: str, threads: int) -> None:
        self.engine = engine
        self.process = subprocess.Popen(
            [sys.executable, engines.__file__, engine, str(threads)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"POLARS_MAX_THREADS": str(threads)},
        )
        # Engines keep helper threads, which would otherwise borrow the other cores.
        os.sched_setaffinity(self.process.pid, sorted(os.sched_getaffinity(0))[-threads:])

    def ask(self, action: str, query: Query) -> Any:
        """`action` is "measure" or "digest"."""
        assert self.process.stdin and self.process.stdout
        print(json.dumps([action, asdict(query)]), file=self.process.stdin, flush=True)
        if answer := self.process.stdout.readline():
            return json.loads(answer)
        raise RuntimeError(f"{self.engine} failed on {query}")

    def seconds(self, query: Query, expected_rows: int) -> float:
        answer = self.ask("measure", query)
        if answer["rows"] != expected_rows:
            raise RuntimeError(f"{self.engine} gave {answer['rows']} rows for {query}")
        return float(answer["seconds"])


class Arena:
    """One worker for each engine, all with the same number of threads."""

    def __init__(self, workers: Mapping[str, Worker]) -> None:
        self.workers = workers

    def check(self, query: Query, ours: Mapping[str, Query]) -> int:
        """Fails unless each of `ours` gives the values that DuckDB gives. Returns the row count."""
        expected = self.workers["DuckDB"].ask("digest", query)
        for each in ours.values():
            if (actual := self.workers["scantoken"].ask("digest", each)) != expected:
                raise RuntimeError(f"{each} gave {actual}, but DuckDB gave {expected}")
        return int(expected["rows"])

    def race(self, query: Query, ours: Mapping[str, Query], rows: int) -> dict[str, float]:
        """Median seconds of each peer on `query`, and of scantoken on each of `ours`."""
        entries = {name: ("scantoken", each) for name, each in ours.items()}
        entries |= {peer: (peer, query) for peer in PEERS}
        entries["Polars streaming"] = ("Polars", replace(query, mode="stream"))
        seconds = race(
            {
                name: partial(self.workers[engine].seconds, each, rows)
                for name, (engine, each) in entries.items()
            }
        )
        seconds["Polars"] = min(seconds["Polars"], seconds.pop("Polars streaming"))
        return seconds


@contextmanager
def worker(engine: str, threads: int) -> Iterator[Worker]:
    made = Worker(engine, threads)
    with made.process:
        yield made


@contextmanager
def arena(threads: int) -> Iterator[Arena]:
    with ExitStack() as stack:
        names = ["scantoken", *PEERS]
        yield Arena({name: stack.enter_context(worker(name, threads)) for name in names})


def fastest_peer(seconds: Mapping[str, float]) -> float:
    return min(seconds[peer] for peer in PEERS)
