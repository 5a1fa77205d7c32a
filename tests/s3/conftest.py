import io
import json
import os
import random
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from s3_server import BUCKET, Server, client_options, relay_to


class Command:
    """The `scantoken` command, aimed at one port and blind to this machine's AWS settings."""

    def __init__(self, port, home):
        self.options = client_options(port)
        self.environment = {
            "HOME": str(home),
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def run(self, *arguments, stdin=""):
        options = [part for pair in self.options.items() for part in ("-o", "=".join(pair))]
        return subprocess.run(
            [os.environ["SCANTOKEN_BIN"], *map(str, arguments), *options],
            input=stdin,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def __call__(self, *arguments, stdin=""):
        result = self.run(*arguments, stdin=stdin)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    def rows(self, *arguments, stdin=""):
        output = self(*arguments, "--output", "jsonl", stdin=stdin)
        return [json.loads(line) for line in output.splitlines()]

    def ids(self, *arguments, stdin=""):
        return sorted(row["id"] for row in self.rows(*arguments, stdin=stdin))

    def fails(self, status, *arguments, stdin=""):
        result = self.run(*arguments, stdin=stdin)
        assert result.returncode == 1
        assert result.stderr.startswith(f"scantoken: {status}: "), result.stderr
        return result


class Table:
    """One Parquet object of several megabytes. Every version of it has the same size."""

    rows = 200_000

    def __init__(self, server, prefix):
        self._server = server
        self.key = f"{prefix}/part.parquet"
        self.uri = f"s3://{BUCKET}/{prefix}"
        self.write(version=1)

    def write(self, version):
        noise = pa.py_buffer(random.Random(1).randbytes(8 * self.rows))
        table = pa.table(
            {
                "id": range(self.rows),
                "version": pa.repeat(version, self.rows),
                "noise": pa.Array.from_buffers(pa.int64(), self.rows, [None, noise]),
            }
        )
        output = io.BytesIO()
        pq.write_table(
            table,
            output,
            row_group_size=50_000,
            max_rows_per_page=2_000,
            compression="none",
            use_dictionary=False,
            write_page_index=True,
            write_statistics=["id"],
        )
        self.size = output.tell()
        self._server.put(self.key, output.getvalue())


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(os.environ["SCANTOKEN_MINIO"], tmp_path_factory.mktemp("s3")) as server:
        yield server


@pytest.fixture
def relay(server):
    with relay_to(server) as relay:
        yield relay


@pytest.fixture
def scantoken(relay, tmp_path):
    return Command(relay.server_port, tmp_path)


@pytest.fixture
def table(server, tmp_path):
    return Table(server, tmp_path.name)
