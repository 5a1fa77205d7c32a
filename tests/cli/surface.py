"""Lists what scripts may rely on: commands, flags, their choices, and the keys of JSON reports.

Run as a program, it prints the list that compat/command.txt keeps.
"""

import json
import os
import re
import tempfile

import pyarrow as pa
import pyarrow.orc as orc
import pyarrow.parquet as pq
from command import call, create, fail, json_lines, report, run, write

CHOICES = [
    "scan t --output",
    "write t a --mode",
    "write t a --input-format",
    "write t a --decimal",
    "write t a --date-order",
    "alter t",
]
JSON_TYPES = {bool: "boolean", int: "number", float: "number", str: "string"}


def usage():
    for command in re.findall(r"^  ([a-z]+)  ", run("--help").decode(), re.MULTILINE):
        yield command
        text = run(command, "--help").decode()
        for names, value in re.findall(r"^  (-\S+)( \S)?", text, re.MULTILINE):
            yield from (f"{command} {name}{' VALUE' * bool(value)}" for name in names.split(","))
    for words in CHOICES:
        listed = fail(*words.split(), "?", code=2).split("one of ")[1].removesuffix("\n")
        command = " ".join(word for word in words.split() if len(word) > 1)
        yield from (f"{command} {choice}" for choice in listed.split(", "))


def keys(path, value):
    if isinstance(value, dict):
        for key, member in value.items():
            yield from keys(f"{path}.{key}", member)
    elif isinstance(value, list):
        yield f"{path}[]"
        for item in value:
            yield from keys(f"{path}[]", item)
    elif value is not None:
        yield f"{path} {JSON_TYPES[type(value)]}"


def reading_reports(table, *scan):
    yield "describe", report("describe", table)
    yield "explain", report("explain", table, *scan)
    tokens = run("plan", table, *scan)
    for token in json_lines(
        run("inspect", stdin=tokens + run("split", "--parts", 2, stdin=tokens))
    ):
        yield "inspect", token
    for command in (
        ["read"],
        ["scan", table],
        ["stream", table, "--state", f"{table}.s", "--once"],
    ):
        yield f"{command[0]} --stats", json.loads(call(*command, "--stats", stdin=tokens).stderr)


def tablets_reports():
    nodes = [{"host": h, "location": f"/{h}", "uri": os.path.abspath(h)} for h in ("w1", "w2")]
    ranges = {"columns": ["id"], "bounds": [{"lower": [0], "upper": [10_000]}]}
    hashes = [{"columns": ["id"], "buckets": 2}]
    create("t", {"id": "int64", "v": "string"}, hash=hashes, range=ranges, nodes=nodes, replicas=2)
    rows = "id\n" + "".join(f"{number}\n" for number in range(2000))
    yield "create", report("create", "u", "--like", "-", "--key", "id", stdin=rows.encode())
    yield "write", write("t", rows, "--writer-id", "w", "--epoch", 1)
    yield "delete", report("delete", "t", "--where", "id = 1")
    yield "alter", report("alter", "t", "add-column", "w", "bool")
    yield "hold", report("hold", "t", "audit")
    yield "history", report("history", "t")
    bounds = ["--lower-key", "[2]", "--upper-key", "[1900]", "--where", "v IS NULL"]
    yield from reading_reports("t", *bounds, "--fault-tolerant", "-o", "query_id=q")
    yield "hold --release", report("hold", "t", "audit", "--release")
    for command in ("compact", "repair", "expire"):
        yield command, report(command, "t")
    yield "drop", report("drop", "u", "--yes")


def files_reports(name, write_table):
    os.makedirs(f"{name}/part=1")
    write_table(pa.table({"id": range(2000)}), f"{name}/part=1/a.{name}")
    return reading_reports(name, "--where", "id > 1", "--workers", "w1", "--limit", 5)


def surface():
    """Works in the current folder, which must be empty."""
    lines = set(usage())
    for kind, reports in (
        ("tablets", tablets_reports()),
        ("parquet", files_reports("parquet", pq.write_table)),
        ("orc", files_reports("orc", orc.write_table)),
    ):
        for command, value in reports:
            lines.update(keys(f"{command} ({kind}) ", value))
    return lines


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print(*sorted(surface()), sep="\n")
