"""A working copy of what a release stored. tests/golden/make.py says what a set holds."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import library
import pyarrow as pa

SETS = Path(__file__).resolve().parent.parent / "golden"
RELEASES = sorted(index.parent.name for index in SETS.glob("*/index.json"))
assert "v1" in RELEASES
HISTORY = "/golden/history"


class GoldenCopy:
    def __init__(self, release, folder):
        self.folder = shutil.copytree(SETS / release, folder)
        self.data = folder / "data"
        self.remap = f"/golden={self.data}"
        self.client = library.new_client(remap=self.remap)
        index = json.loads((folder / "index.json").read_text())
        self.tokens, self.streams = index["tokens"], index["streams"]

    def rows(self, name):
        return pa.ipc.open_stream((self.folder / f"rows/{name}.arrows").read_bytes()).read_all()

    def read(self, tokens):
        """The rows of token handles, in this process."""
        return library.read_table(self.client, tokens)

    def command(self, *arguments):
        command = [os.environ["SCANTOKEN_BIN"], *map(str, arguments), "--remap", self.remap]
        return subprocess.check_output(command)
