"""What reading a tablet in eight parts, or from a checkpoint, costs beside reading it whole."""

import tempfile
from pathlib import Path

import library
import lineitem
import pyarrow
from harness import Report, milliseconds, race, ratio, table, timed

PARTS = 8
UPPER_KEYS = {"all": None, "a sixth": "[1000000]"}


def measure(client: library.Handle, token: library.Handle, resumes: bool) -> list[str]:
    def read(tokens: list[library.Handle]) -> list[int]:
        return [library.drain(library.open_scanner(client, each)) for each in tokens]

    parts = library.split(client, token, PARTS)
    sizes = read(parts)
    rows = sum(sizes)
    if read([token]) != [rows]:
        raise RuntimeError("the parts do not add up to their parent")
    contenders = {"whole": timed(lambda: read([token])), "parts": timed(lambda: read(parts))}
    if resumes:
        scanner = library.open_scanner(client, token)
        library.drain(scanner, rows * 9 // 10)
        rest = library.Handle("token", "scanner_checkpoint", scanner)
        contenders["rest"] = timed(lambda: read([rest]))
    seconds = race(contenders)
    return [
        milliseconds(seconds["whole"]),
        ratio(max(sizes) * PARTS / rows),
        ratio(seconds["parts"] / seconds["whole"]),
        ratio(seconds["rest"] / seconds["whole"]) if resumes else "",
    ]


def measure_orders(client: library.Handle, handle: library.Handle, state: str) -> list[list[str]]:
    lines = []
    for rows, upper_key in UPPER_KEYS.items():
        for order, resumes in (("any", False), ("key", True)):
            [token] = library.plan(handle, upper_key=upper_key, fault_tolerant=str(resumes).lower())
            lines.append([state, rows, order, *measure(client, token, resumes)])
    return lines


def run(report: Report) -> None:
    client = library.new_client()
    with tempfile.TemporaryDirectory() as folder:
        handle = library.open_table(client, lineitem.as_tablets(Path(folder)))
        lines = measure_orders(client, handle, "as loaded")
        rows = lineitem.rows()
        changed = rows.take(pyarrow.array(range(0, rows.num_rows, 20)))
        library.write(handle, changed.to_batches(), mode="upsert")
        lines += measure_orders(client, handle, "every 20th row upserted")
    header = ["Tablet", "Rows", "Order", "Whole, ms", "Largest part", "Eight parts", "Last tenth"]
    report.add("tablet-parts", table(header, lines, labels=3))
