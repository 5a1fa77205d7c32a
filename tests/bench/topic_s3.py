"""The requests and bytes that scans of lineitem cost on an S3 server on loopback."""

import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import lineitem
import pyarrow.dataset
from harness import ROOT, Report, table

sys.path.append(str(ROOT / "tests/s3"))
s3 = importlib.import_module("s3_server")

KEY = "lineitem.parquet"
FIRST, LAST = 3_000_000, 3_000_999
ORDER_KEY, PART_KEY = pyarrow.dataset.field("l_orderkey"), pyarrow.dataset.field("l_partkey")
FILTERS = {
    f"l_orderkey BETWEEN {FIRST} AND {LAST}": (ORDER_KEY >= FIRST) & (ORDER_KEY <= LAST),
    "l_partkey = 77777": PART_KEY == 77777,
}


def scan_with_scantoken(port: int, where: str) -> int:
    command = [os.environ["SCANTOKEN_BIN"], "scan", f"s3://{s3.BUCKET}/{KEY}", "--where", where]
    for option in s3.client_options(port).items():
        command += ["-o", "=".join(option)]
    output = subprocess.run([*command, "--output", "arrow"], check=True, stdout=subprocess.PIPE)
    return pyarrow.ipc.open_stream(output.stdout).read_all().num_rows


def scan_with_pyarrow(port: int, where: str) -> int:
    dataset = pyarrow.dataset.dataset(f"{s3.BUCKET}/{KEY}", filesystem=s3.file_system(port))
    return dataset.to_table(filter=FILTERS[where]).num_rows


READERS = {"scantoken": scan_with_scantoken, "pyarrow": scan_with_pyarrow}


def run(report: Report) -> None:
    found = subprocess.run([ROOT / "scripts/fetch-minio.sh"], check=True, stdout=subprocess.PIPE)
    if not (program := found.stdout.decode().strip()):
        print("skipped s3: its server is installed with micromamba", file=sys.stderr)
        return
    data = lineitem.from_pyarrow().read_bytes()
    lines = []
    with tempfile.TemporaryDirectory() as folder, s3.Server(program, Path(folder)) as server:
        server.put(KEY, data)
        for where in FILTERS:
            counts = set()
            for name, scan in READERS.items():
                with s3.relay_to(server) as relay:
                    counts.add(scan(relay.server_port, where))
                gets = sum(request.method == "GET" for request in relay.requests)
                size = sum(request.body_bytes for request in relay.requests)
                amount = [f"{size / 1e6:.1f}", f"{size / len(data):.1%}"]
                lines.append([f"`{where}`", name, gets, len(relay.requests) - gets, *amount])
            if len(counts) != 1:
                raise AssertionError(f"the readers disagree on {where}: {counts} rows")
    header = ["Filter", "Reader", "`GET`", "`HEAD`", "MB", "Of the object"]
    report.add("s3", table(header, lines, labels=2))
