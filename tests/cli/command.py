"""Runs the command under test, which SCANTOKEN_BIN names."""

import contextlib
import json
import os
import pty
import subprocess
import time
from pathlib import Path

import duckdb
import pyarrow as pa

ROOT = Path(__file__).parents[2]
BIN = str(Path(os.environ.get("SCANTOKEN_BIN", ROOT / "build/release/bin/scantoken")).resolve())
TIMEOUT = 300


def call(*arguments, stdin=b"", **options):
    command = [BIN, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, timeout=TIMEOUT, **options)


def run(*arguments, **options):
    result = call(*arguments, **options)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout


def fail(*arguments, status="INVALID_ARGUMENT", code=1, **options):
    """Gives the message of a command that must fail before it prints anything."""
    result = call(*arguments, **options)
    message = result.stderr.decode()
    assert result.returncode == code, message
    assert f"\nscantoken: {status}: " in "\n" + message, message
    assert result.stdout == b""
    return message


def table_of(*arguments, **options):
    return pa.ipc.open_stream(run(*arguments, "--output", "arrow", **options)).read_all()


def report(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options))


def json_lines(output):
    return [json.loads(line) for line in output.splitlines()]


def rows_of(table, *flags):
    """A tablets table's rows as tuples, by their first column."""
    rows = table_of("scan", table, *flags).to_pylist()
    return sorted((tuple(row.values()) for row in rows), key=lambda row: row[0])


def create(table, columns, key=("id",), **more):
    spec = {
        "columns": [
            {"name": name, "type": kind, "nullable": name not in key}
            for name, kind in columns.items()
        ],
        "primary_key": list(key),
        **more,
    }
    run("create", table, "--spec", "-", stdin=json.dumps(spec).encode())
    return table


def write(table, text, *flags):
    return report("write", table, "-", *flags, stdin=text.encode())


def save(content, name="data.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def types_like(content, *flags, name="data.csv"):
    table = report("create", "t", "--like", save(content, name), "--key", "id", *flags)
    return [column["type"] for column in table["columns"]]


@contextlib.contextmanager
def started(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0, **options}
    with subprocess.Popen([BIN, *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def read_terminal(leader):
    shown = b""
    with contextlib.suppress(OSError):
        while data := os.read(leader, 65536):
            shown += data
    os.close(leader)
    return shown.replace(b"\r\n", b"\n").decode()


def on_terminal(*arguments):
    """The exit status, and what standard output shows when it is a terminal."""
    leader, follower = pty.openpty()
    with started(*arguments, stdout=follower) as process:
        os.close(follower)
        shown = read_terminal(leader)
        return process.wait(TIMEOUT), shown


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.02)


def duck():
    return duckdb.connect(
        config={"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    )
