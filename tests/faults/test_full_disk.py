"""The installed command on a disk that is really full, and under a real cap on file size."""

import json
import os
import random
import resource
import subprocess
import tempfile

import pytest

PAGE = resource.getpagesize()
SPEC = {
    "columns": [{"name": "id", "type": "int64"}, {"name": "text", "type": "string"}],
    "primary_key": ["id"],
    "hash": [{"columns": ["id"], "buckets": 2}],
}


def call(*arguments, stdin="", **options):
    command = [os.environ["SCANTOKEN_BIN"], *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, text=True, capture_output=True, timeout=300, **options
    )


def run(*arguments, **options):
    result = call(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


class Table:
    """A table, and the rows that it should have."""

    def __init__(self, path):
        self.path, self.rows, self.random = path, {}, random.Random(1)
        run("create", path, "--spec", "-", stdin=json.dumps(SPEC))
        # One commit more merges these.
        for _ in range(3):
            assert self.upsert().returncode == 0

    def upsert(self, **options):
        ids = self.random.sample(range(2000), 300)
        rows = {key: "x" + self.random.randbytes(30).hex() for key in ids}
        lines = "".join(f"{key},{text}\n" for key, text in rows.items())
        with tempfile.NamedTemporaryFile("w", suffix=".csv") as data:
            data.write("id,text\n" + lines)
            data.flush()
            result = call("write", self.path, data.name, "--mode", "upsert", **options)
        if result.returncode == 0:
            self.rows |= rows
        return result

    def compact(self, **options):
        return call("compact", self.path, **options)

    def expire(self):
        return json.loads(run("expire", self.path, "--older-than", "0s", "--json"))

    def files(self):
        return {path: path.stat().st_size for path in self.path.rglob("*") if path.is_file()}

    def check_rows(self):
        lines = run("scan", self.path, "--output", "jsonl").splitlines()
        assert sorted(tuple(json.loads(line).values()) for line in lines) == sorted(
            self.rows.items()
        )

    def check_fails_cleanly_until_it_fits(self, attempt, cause):
        """`attempt` is given more room each time."""
        files = self.files()
        failures = 0
        while (result := attempt(failures)).returncode != 0:
            assert result.returncode == 1
            assert "scantoken: IO: " in result.stderr and cause in result.stderr
            assert str(self.path) in result.stderr
            assert self.files() == files
            failures += 1
        assert failures > 1
        self.check_rows()


@pytest.fixture
def disk(tmp_path):
    if "SCANTOKEN_OWN_MOUNTS" not in os.environ:
        pytest.skip("this system gives users no mount namespace for a small disk")
    options = f"size={512 * PAGE},nr_inodes=200"
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, "none", tmp_path], check=True)
    yield tmp_path
    subprocess.run(["umount", tmp_path], check=True)


def leave_free(disk, pages):
    filler = disk / "filler"
    filler.unlink(missing_ok=True)
    filler.write_bytes(bytes((os.statvfs(disk).f_bavail - pages) * PAGE))


@pytest.mark.parametrize("change", [Table.upsert, Table.compact])
def test_a_change_on_a_full_disk(disk, change):
    table = Table(disk / "table")

    def attempt(pages):
        leave_free(disk, pages)
        return change(table)

    table.check_fails_cleanly_until_it_fits(attempt, "No space left on device")


@pytest.mark.parametrize("change", [Table.upsert, Table.compact])
def test_a_change_under_a_cap_on_file_size(tmp_path, change):
    table = Table(tmp_path / "table")

    def attempt(step):
        cap = (step * 4096, step * 4096)
        return change(table, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, cap))

    table.check_fails_cleanly_until_it_fits(attempt, "File too large")


def test_expire_makes_room_on_a_disk_with_none(disk):
    table = Table(disk / "table")
    for _ in range(2):
        assert table.compact().returncode == 0
        leave_free(disk, 0)
        assert "No space left on device" in table.upsert().stderr
        table.check_rows()
        assert table.expire()["bytes_removed"] > 30_000
        assert table.upsert().returncode == 0
        table.check_rows()
        (disk / "filler").unlink()


def test_expire_makes_room_on_a_disk_without_inodes(disk):
    table = Table(disk / "table")
    assert table.compact().returncode == 0
    for number in range(os.statvfs(disk).f_favail):
        (disk / f"filler-{number}").touch()
    assert "No space left on device" in table.upsert().stderr
    assert table.expire()["snapshots_expired"] == 4
    assert table.upsert().returncode == 0
    table.check_rows()
