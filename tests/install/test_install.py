"""An installed tree works wherever it is moved, with nothing from the checkout or the cache."""

import os
import re
import subprocess
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
FILTER = "id >= 10 AND id < 250"
MATCHES = "240\n"


def attempt(*command, stdin="", **environment):
    environment["PATH"] = os.environ["PATH"]
    return subprocess.run(command, env=environment, input=stdin, capture_output=True, text=True)


def run(*command, **options):
    result = attempt(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    for _ in range(2):  # The second time is over the first, as in an upgrade.
        run("cmake", "--install", os.environ["SCANTOKEN_BUILD"], "--prefix", folder / "first place")
    return (folder / "first place").rename(folder / "moved")


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "table.parquet"
    pq.write_table(pa.table({"id": range(1000)}), path, row_group_size=100)
    return path


@pytest.fixture(scope="module")
def example(prefix, tmp_path_factory):
    program = tmp_path_factory.mktemp("example") / "example"
    folder = prefix / "lib/pkgconfig"
    flags = run("pkg-config", "--cflags", "--libs", "scantoken", PKG_CONFIG_PATH=folder).split()
    run("cc", "-Wall", "-Wextra", "-Werror", ROOT / "examples/c/example.c", *flags, "-o", program)
    return program


def test_the_command_reads_tokens_of_a_program_built_by_pkg_config(prefix, example, table):
    tokens = run(example, "plan", table, FILTER)
    assert run(prefix / "bin/scantoken", "read", "--output", "count", stdin=tokens) == MATCHES


def test_the_example_counts_the_commands_tokens(prefix, example, table):
    tokens = run(prefix / "bin/scantoken", "plan", table, "--where", FILTER, "--split-size", "1")
    assert len(tokens.splitlines()) > 1
    assert run(example, "count", stdin=tokens.replace("\n", "\r\n\n")) == MATCHES


def test_the_example_prints_no_count_after_a_damaged_token(example, table):
    tokens = run(example, "plan", table, FILTER)
    result = attempt(example, "count", stdin=tokens + tokens[:40])
    assert (result.returncode, result.stdout) == (1, "")
    assert "INVALID_TOKEN" in result.stderr


def test_a_cmake_project_finds_the_package(prefix, table, tmp_path):
    run("cmake", "-G", "Ninja", "-S", HERE, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    tokens = run(tmp_path / "example", "plan", table, FILTER)
    assert run(tmp_path / "example", "count", stdin=tokens) == MATCHES


def test_every_run_path_is_relative(prefix):
    files = [prefix / "bin/scantoken", *prefix.glob("lib/**/*.so*")]
    run_paths = re.findall(r"R(?:UN)?PATH +(\S+)", run("objdump", "-p", *files))
    folders = {folder for run_path in run_paths for folder in run_path.split(":")}
    assert folders == {"$ORIGIN", "$ORIGIN/scantoken", "$ORIGIN/../lib", "$ORIGIN/../lib/scantoken"}


def test_no_package_file_names_the_checkout_or_the_first_prefix(prefix):
    text = "".join(file.read_text() for file in prefix.glob("lib/cmake/scantoken/*"))
    text += (prefix / "lib/pkgconfig/scantoken.pc").read_text()
    assert str(ROOT) not in text
    assert "first place" not in text


def test_arrows_notices_come_with_it(prefix):
    folder = prefix / "share/doc/scantoken/licenses/arrow"
    assert "Apache License" in (folder / "LICENSE.txt").read_text()
    assert "Apache Arrow" in (folder / "NOTICE.txt").read_text()


@pytest.mark.parametrize("language", [["c", "-std=c99"], ["c++", "-std=c++11"]], ids=["c", "cpp"])
def test_the_header_compiles_alone(prefix, language):
    flags = ["-x", *language, "-pedantic-errors", "-Wall", "-Werror", f"-I{prefix}/include"]
    run("cc", *flags, "-fsyntax-only", "-", stdin="#include <scantoken/scantoken.h>\n")
