"""What reading through each binding costs, beside C.

The differences are smaller than a machine's drift, and than the luck of a process's memory layout.
So the drivers stay alive and take turns, each pass is compared with C's in the same round, and the
processes are replaced a few times. A second C process shows how much noise is left.
"""

import contextlib
import itertools
import os
import random
import shlex
import statistics
import subprocess
from collections.abc import Callable, Iterator, Mapping

import library
import lineitem
from harness import ROOT, Report, Rounds, milliseconds, ratio, table

BINDINGS = ["Go", "Rust", "Java"]
CONTROL = "C again"
BATCH_ROWS = [8192, 65536]
PROCESSES = 10
WARM_UP_SECONDS = 2.0
ROUNDS = 10

Command = list[str]


def build_driver(language: str) -> Command:
    """The command that runs it, which is empty where the language has no toolchain."""
    script = ROOT / f"scripts/driver/{language.lower()}.sh"
    return shlex.split(subprocess.check_output(["bash", script, "--release"], text=True))


@contextlib.contextmanager
def start(command: Command, tokens: bytes, rows: int) -> Iterator[Callable[[], float]]:
    """Gives a function that makes the process read the tokens once, and tells its seconds."""
    pipe = subprocess.PIPE
    with subprocess.Popen([*command, "time"], stdin=pipe, stdout=pipe) as process:

        def one_pass() -> float:
            assert process.stdin and process.stdout
            process.stdin.write(tokens + b"\n")
            process.stdin.flush()
            answer = process.stdout.readline().split()
            if len(answer) != 2 or int(answer[0]) != rows:
                raise RuntimeError(f"{command} did not read {rows} rows: {answer}")
            return float(answer[1])

        yield one_pass


def time_rounds(drivers: Mapping[str, Command], tokens: bytes, rows: int) -> list[dict[str, float]]:
    """For each round, the seconds of each driver's pass."""
    rounds, order = [], random.Random(0)
    for _ in range(1 if Rounds.quick else PROCESSES):
        with contextlib.ExitStack() as stack:
            # The first to start gets other memory than the last, and can be a little faster.
            names = order.sample(list(drivers), len(drivers))
            running = {k: stack.enter_context(start(drivers[k], tokens, rows)) for k in names}
            for one_pass in running.values():
                spent = one_pass()
                while spent < WARM_UP_SECONDS and not Rounds.quick:
                    spent += one_pass()
            for _ in range(1 if Rounds.quick else ROUNDS):
                turns = order.sample(list(running), len(running))
                rounds.append({name: running[name]() for name in turns})
    return rounds


def beside_c(rounds: list[dict[str, float]], name: str) -> str:
    if name not in rounds[0]:
        return "-"
    return ratio(statistics.median(each[name] / each["C"] for each in rounds))


def run(report: Report) -> None:
    chosen = os.environ.get("SCANTOKEN_BENCH_BINDINGS", ",".join(BINDINGS)).split(",")
    drivers = {name: command for name in ["C", *chosen] if (command := build_driver(name))}
    drivers[CONTROL] = drivers["C"]
    client = library.new_client()
    source = library.open_table(client, lineitem.from_pyarrow())
    lines = []
    for workload, batch_rows in itertools.product(("all columns", "four numbers"), BATCH_ROWS):
        columns, where = lineitem.WORKLOADS[workload]
        names = ",".join(columns) if columns else None
        planned = library.plan(source, where, columns=names, batch_rows=batch_rows)
        rows = sum(library.drain(library.open_scanner(client, token)) for token in planned)
        tokens = b" ".join(library.bytes_from("token_text", token) for token in planned)
        rounds = time_rounds(drivers, tokens, rows)
        c_time = milliseconds(statistics.median(each["C"] for each in rounds))
        shares = [beside_c(rounds, name) for name in [CONTROL, *BINDINGS]]
        lines.append([workload, f"{batch_rows:,}", c_time, *shares])
    report.add("bindings", table(["Read", "`batch_rows`", "C, ms", CONTROL, *BINDINGS], lines))
