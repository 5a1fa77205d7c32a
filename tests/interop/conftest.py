"""Each language has a driver, a program that scripts/driver/LANGUAGE.sh builds. It takes:

plan TABLE FILTER [KEY=VALUE...]  Prints the tokens, one a line. An empty FILTER is none.
step TABLE START END [state_dir=DIR]
                                  Prints the tokens of a stream's scan between two offsets.
commit TABLE FILE...              Commits the stages in the files, and prints "VERSION REPEATED".
read OUT [MAX_ROWS]               Writes the rows of the tokens on standard input to OUT, as an
                                  Arrow IPC stream. At MAX_ROWS it stops and prints those left.
time                              For each line of standard input, reads its tokens, which have
                                  spaces between, and at once prints "ROWS SECONDS".

The variable DRIVER_REMAP gives its client a remap.
"""

import itertools
import os
import shlex
import subprocess

import pyarrow as pa
import pytest
import samples
from golden import RELEASES, GoldenCopy


class Driver:
    def __init__(self, language, outputs):
        self.command = shlex.split(os.environ[f"SCANTOKEN_DRIVER_{language.upper()}"])
        self.outputs = outputs
        if not self.command:
            pytest.skip(f"{language} has no toolchain here")

    def attempt(self, *arguments, tokens=()):
        return subprocess.run(
            [*self.command, *map(str, arguments)],
            input="".join(f"{token}\n" for token in tokens),
            # In another locale a JVM would garble its arguments.
            env={**os.environ, "LC_ALL": "C.UTF-8"},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    def run(self, *arguments, tokens=()):
        result = self.attempt(*arguments, tokens=tokens)
        assert result.returncode == 0, result.stderr
        return result.stdout.splitlines()

    def plan(self, table, where="", **settings):
        return self.run("plan", table, where, *(f"{k}={v}" for k, v in settings.items()))

    def read(self, tokens, *max_rows):
        """The rows, and the tokens left."""
        path = next(self.outputs)
        left = self.run("read", path, *max_rows, tokens=tokens)
        rows = pa.ipc.open_stream(path.read_bytes()).read_all()
        rows.validate(full=True)
        return rows, left


@pytest.fixture
def driver(tmp_path):
    outputs = (tmp_path / f"{i}.arrows" for i in itertools.count())
    return lambda language: Driver(language, outputs)


@pytest.fixture(scope="session", params=["parquet", "orc", "tablets"])
def sample(request, tmp_path_factory):
    return samples.make(request.param, tmp_path_factory.mktemp(request.param))


@pytest.fixture(scope="session")
def parquet_sample(tmp_path_factory):
    return samples.make("parquet", tmp_path_factory.mktemp("parquet"))


@pytest.fixture(params=RELEASES)
def golden(request, tmp_path, monkeypatch):
    copy = GoldenCopy(request.param, tmp_path / "golden")
    monkeypatch.setenv("DRIVER_REMAP", copy.remap)
    return copy


@pytest.fixture(params=["c", "go", "rust", "java"])
def each_driver(request, driver):
    return driver(request.param)
