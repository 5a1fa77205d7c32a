"""The scripts that the project offers to its users."""

import contextlib
import os
import random
import re
import signal
import subprocess
import time
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from command import BIN, ROOT, TIMEOUT, run

ENVIRONMENT = {
    **os.environ,
    "SCANTOKEN_BIN": BIN,
    "PATH": f"{Path(BIN).parent}:{os.environ['PATH']}",
}


def test_the_demo_passes_its_own_checks():
    demo = subprocess.run([ROOT / "dev", "demo"], env=ENVIRONMENT, capture_output=True, text=True)
    assert demo.returncode == 0, demo.stderr
    assert demo.stdout.count("\nok: ") == 5


def deliver(token, max_rows):
    worker = subprocess.Popen(
        ["bash", "worker.sh", "out", str(max_rows)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=ENVIRONMENT,
        start_new_session=True,
    )
    worker.stdin.write(token)
    worker.stdin.close()
    return worker


def interrupt(worker, number, delay):
    """Signals the worker's own process group, at about the time that it is reading."""
    known = set(Path("out/_work").glob("*"))
    while worker.poll() is None and set(Path("out/_work").glob("*")) <= known:
        time.sleep(0.002)
    time.sleep(delay)
    if worker.poll() is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(worker.pid, number)


@pytest.mark.parametrize("form", ["parquet", "tablets"])
def test_the_exactly_once_recipe_survives_a_hostile_queue(sales, form):
    page = (ROOT / "docs/exactly-once.md").read_text()
    Path("worker.sh").write_text(re.search(r"```bash\n(.*?)```", page, re.DOTALL)[1])
    table = sales
    if form == "tablets":
        table = "t"
        run("create", table, "--like", sales, "--key", "id", "--hash", "id:2")
        run("write", table, sales)
    rng = random.Random(11)
    queue = run("plan", table, "--fault-tolerant", "--split-size", "1MiB").split()
    planned = len(queue)
    faults = ["twice", signal.SIGTERM, "unacknowledged", signal.SIGKILL] * 3
    while queue:
        token = queue.pop(rng.randrange(len(queue)))
        fault = faults.pop(0) if faults else None
        # Duplicates stop at different rows, so their checkpoints disagree.
        workers = [
            deliver(token, rng.randrange(9000, 14_000)) for _ in range(1 + (fault == "twice"))
        ]
        if isinstance(fault, signal.Signals):
            interrupt(workers[0], fault, rng.random() * 0.08)
        for worker in workers:
            with worker:
                printed = worker.stdout.read().split()
                succeeded = worker.wait(TIMEOUT) == 0
            assert succeeded or isinstance(fault, signal.Signals)
            queue += printed if succeeded else []
            queue += [token] if fault == "unacknowledged" or not succeeded else []

    pieces = list(Path("out").glob("[0-9a-f]*/*/rows.parquet"))
    assert not faults and len(pieces) > planned == len({piece.parts[1] for piece in pieces})
    ids = [i for piece in pieces for i in pq.read_table(piece)["id"].to_pylist()]
    assert sorted(ids) == list(range(120_000))
    assert run("scan", "out", "--output", "count") == b"120000\n"
