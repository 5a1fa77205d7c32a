"""What reading through each binding costs, beside C."""

import functools
import shlex
import subprocess

import library
import lineitem
from harness import ROOT, Report, milliseconds, race, ratio, table

LANGUAGES = ["C", "Go", "Rust", "Java"]
WARM_UP_PASSES = 2
PASSES = 3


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
    for workload in ("all columns", "four numbers"):
        columns, where = lineitem.WORKLOADS[workload]
        planned = library.plan(source, where, columns=",".join(columns) if columns else None)
        rows = sum(library.drain(library.open_scanner(client, token)) for token in planned)
        tokens = b"".join(library.bytes_from("token_text", token) + b"\n" for token in planned)
        seconds = race(
            {
                language: functools.partial(best_pass, command, tokens, rows)
                for language, command in drivers.items()
                if command
            }
        )
        shares = [ratio(seconds[k] / seconds["C"]) if k in seconds else "-" for k in LANGUAGES[1:]]
        lines.append([workload, milliseconds(seconds["C"]), *shares])
    report.add("bindings", table(["Read", "C, ms", *LANGUAGES[1:]], lines))
