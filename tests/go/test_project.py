"""A new Go project outside the checkout, set up as the binding's README says."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROOT = Path(__file__).resolve().parents[2]
BINDING = ROOT / "bindings/go"
REMOTE = "https://scantoken.invalid/scantoken"
MODULE = "scantoken.invalid/scantoken.git/bindings/go"


def attempt(*command, stdin="", cwd=None, **settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("LD_")}
    environment = {**inherited, **settings}
    return subprocess.run(
        command, cwd=cwd, env=environment, input=stdin, capture_output=True, text=True
    )


def run(*command, **options):
    result = attempt(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def new_project(folder):
    folder.mkdir()
    shutil.copy(BINDING / "example/main.go", folder)
    run("go", "mod", "init", "job", cwd=folder)
    return folder


def assert_does_the_main_job(program, folder):
    pq.write_table(pa.table({"id": range(1000)}), folder / "table.parquet")
    tokens = run(program, "plan", folder / "table.parquet", "id >= 10 AND id < 250")
    assert run(program, "count", stdin=tokens) == "240\n"
    assert run(os.environ["SCANTOKEN_BIN"], "read", "--output", "count", stdin=tokens) == "240\n"
    damaged = attempt(program, "count", stdin=tokens + tokens[:40])
    assert (damaged.returncode, damaged.stdout) == (1, "")
    assert "INVALID_TOKEN" in damaged.stderr


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Built from the package."""
    folder = tmp_path_factory.mktemp("package")
    run("bash", ROOT / "scripts/package/go.sh", folder)
    project = new_project(folder / "job")
    run("go", "mod", "edit", f"-replace={MODULE}={folder}/go", cwd=project)
    run("go", "mod", "tidy", cwd=project)
    run("go", "build", cwd=project)
    return project


def test_a_project_uses_the_package(project, tmp_path):
    assert_does_the_main_job(project / "job", tmp_path)


def test_a_project_uses_a_git_url(tmp_path):
    repository = tmp_path / "repository"
    shutil.copytree(BINDING, repository / "bindings/go")
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", str(tmp_path)]):
        run(*git, *arguments)

    options = {
        "cwd": new_project(tmp_path / "job"),
        "GOPRIVATE": "scantoken.invalid",
        "GOFLAGS": "-modcacherw",
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{repository.as_uri()}.insteadOf",
        "GIT_CONFIG_VALUE_0": REMOTE,
    }
    run("go", "mod", "edit", f"-require={MODULE}@HEAD", **options)
    run("go", "mod", "tidy", **options)
    run("go", "build", **options)
    shutil.rmtree(json.loads(run("go", "list", "-m", "-json", MODULE, **options))["Dir"])
    assert_does_the_main_job(tmp_path / "job/job", tmp_path)


def test_a_missing_library_names_the_setting(tmp_path):
    # A new copy, since Go's cache remembers what pkg-config said for the old one.
    run("bash", ROOT / "scripts/package/go.sh", tmp_path)
    nowhere = {"PKG_CONFIG_PATH": "", "PKG_CONFIG_LIBDIR": tmp_path}
    result = attempt("go", "build", cwd=tmp_path / "go/scantoken", **nowhere)
    assert result.returncode != 0
    assert re.search("scantoken.pc.*PKG_CONFIG_PATH", result.stderr, re.DOTALL)


def test_an_old_library_says_what_to_install(project, tmp_path):
    source = 'int stk_version_number() { return 9000; } char* stk_version() { return "0.9.0"; }'
    run("cc", "-shared", "-fPIC", "-x", "c", "-", "-o", tmp_path / "old.so", stdin=source)
    result = attempt(project / "job", "count", LD_PRELOAD=tmp_path / "old.so")
    assert result.returncode == 1
    assert "NEEDS_UPGRADE: libscantoken 0.9.0 is too old: install 1.0.0" in result.stderr


def test_a_program_exits_with_a_reader_open(project, tmp_path):
    abandoning = shutil.copytree(project, tmp_path / "job")
    source = (project / "main.go").read_text()
    assert source.count("for reader.Next() {") == 1
    (abandoning / "main.go").write_text(
        source.replace("for reader.Next() {", "for reader.Next() { os.Exit(7);")
    )
    run("go", "build", cwd=abandoning)
    pq.write_table(pa.table({"id": range(20_000)}), tmp_path / "table.parquet")
    tokens = run(project / "job", "plan", tmp_path / "table.parquet", "id >= 0")
    assert attempt(abandoning / "job", "count", stdin=tokens).returncode == 7


def test_the_readme_quotes_the_example():
    quotes = re.findall(r"```go\n(.*?)```", (BINDING / "README.md").read_text(), re.DOTALL)
    example = re.sub(r"^\t+", "", (BINDING / "example/main.go").read_text(), flags=re.MULTILINE)
    assert quotes
    for quote in quotes:
        assert re.sub(r"^\t+", "", quote, flags=re.MULTILINE) in example
