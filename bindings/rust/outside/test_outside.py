"""The Rust binding as a new project outside the checkout meets it."""

import os
import shutil
import subprocess
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

RUST = Path(__file__).resolve().parents[1]
EXAMPLE = (RUST / "scantoken/examples/example.rs").read_text()
ENVIRONMENT = {
    key: value
    for key, value in os.environ.items()
    if key not in ("LD_LIBRARY_PATH", "SCANTOKEN_LIBRARY")
}


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def build_project(folder, dependency):
    (folder / "src").mkdir(parents=True)
    (folder / "src/main.rs").write_text(EXAMPLE)
    # With the workspace's versions and profile, and the features that tempfile turns on in shared
    # dependencies, Arrow need not be compiled again.
    shutil.copy(RUST / "Cargo.lock", folder)
    (folder / "Cargo.toml").write_text(
        '[package]\nname = "outside"\nedition = "2024"\n'
        f"[dependencies]\nscantoken = {{ {dependency} }}\n"
        'tempfile = "3"\n'
        "[profile.dev]\nopt-level = 1\ndebug = false\n"
    )
    run("cargo", "build", "--quiet", cwd=folder, env=ENVIRONMENT)
    return shutil.copy(Path(os.environ["CARGO_TARGET_DIR"], "debug/outside"), folder)


@pytest.fixture(scope="module")
def from_package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    run("bash", RUST.parents[1] / "scripts/package/rust.sh", folder)
    return build_project(folder / "project", f'path = "{folder}/rust/scantoken"')


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    folder = tmp_path_factory.mktemp("git")
    shutil.copytree(RUST, folder / "origin/bindings/rust", ignore=shutil.ignore_patterns("target"))
    git = (
        "git",
        "-C",
        folder / "origin",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@localhost",
    )
    for step in (("init", "--quiet"), ("add", "."), ("commit", "--quiet", "-m", "Add")):
        run(*git, *step)
    return build_project(folder / "project", f'git = "file://{folder}/origin"')


@pytest.mark.parametrize("source", ["from_package", "from_git"])
def test_a_new_project_plans_in_one_process_and_counts_in_another(source, request, tmp_path):
    program = request.getfixturevalue(source)
    pq.write_table(pa.table({"id": range(1000)}), tmp_path / "a.parquet")
    tokens = run(program, "plan", tmp_path, "id >= 877", env=ENVIRONMENT)
    assert run(program, "count", input=tokens, env=ENVIRONMENT) == "123\n"


@pytest.mark.parametrize(("version", "cause"), [(None, "No such file"), (9000, "version 0.9")])
def test_a_missing_or_old_library_says_how_to_fix_it(from_package, tmp_path, version, cause):
    library = tmp_path / "libscantoken.so.1"
    if version:
        source = f"unsigned stk_version_number(void) {{ return {version}; }}"
        run("cc", "-shared", "-fPIC", "-xc", "-", "-o", library, input=source)
    result = subprocess.run(
        [from_package, "count"],
        input="",
        capture_output=True,
        text=True,
        env=ENVIRONMENT | {"SCANTOKEN_LIBRARY": str(library)},
    )
    assert result.returncode == 1
    assert cause in result.stderr
    assert "Install scantoken 1.0.0" in result.stderr


def test_the_readme_quotes_the_example():
    quote = (RUST / "README.md").read_text().split("```rust\n")[1].split("```")[0]
    assert "fn count" in quote
    assert quote in EXAMPLE
