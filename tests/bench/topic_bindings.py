"""What reading through each binding costs, beside C."""

import itertools
import math
import shlex
import subprocess

import library
import lineitem
from harness import ROOT, Report, Rounds, milliseconds, ratio, table

LANGUAGES = ["C", "Go", "Rust", "Java"]
WARM_UP_PASSES = 2
PASSES = 3
PROCESSES = 5
BATCH_ROWS = [8192, 65536]


def build_driver(language: str) -> list[str]:
    """The command that runs it, which is empty where the language has no toolchain."""
    script = ROOT / f"scripts/driver/{language.lower()}.sh"
    return shlex.split(subprocess.check_output(["bash", script], text=True))


def best_pass(command: list[str], tokens: bytes, rows: int) -> float:
    output = subprocess.check_output([*command, "time", str(WARM_UP_PASSES + PASSES)], input=tokens)
    passes = [line.split() for line in output.splitlines()]
    if any(int(found) != rows for found, _ in passes):
        raise RuntimeError(f"{command} did not read {rows} rows: {passes}")
    return min(float(seconds) for _, seconds in passes[WARM_UP_PASSES:])


def run(report: Report) -> None:
    drivers = {language: build_driver(language) for language in LANGUAGES}
    client = library.new_client()
    source = library.open_table(client, lineitem.from_pyarrow())
    lines = []
    for workload, batch_rows in itertools.product(("all columns", "four numbers"), BATCH_ROWS):
        columns, where = lineitem.WORKLOADS[workload]
        names = ",".join(columns) if columns else None
        planned = library.plan(source, where, columns=names, batch_rows=batch_rows)
        rows = sum(library.drain(library.open_scanner(client, token)) for token in planned)
        tokens = b"".join(library.bytes_from("token_text", token) + b"\n" for token in planned)
        # The differences are smaller than a shared machine's noise, which only ever adds time.
        seconds = {language: math.inf for language, command in drivers.items() if command}
        for _, language in itertools.product(range(1 if Rounds.quick else PROCESSES), seconds):
            seconds[language] = min(seconds[language], best_pass(drivers[language], tokens, rows))
        shares = [ratio(seconds[k] / seconds["C"]) if k in seconds else "-" for k in LANGUAGES[1:]]
        lines.append([workload, f"{batch_rows:,}", milliseconds(seconds["C"]), *shares])
    report.add("bindings", table(["Read", "`batch_rows`", "C, ms", *LANGUAGES[1:]], lines))
