"""The installed library shares a process with other code, and disturbs none of it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

HERE = Path(__file__).parent
PREFIX = Path(os.environ["SCANTOKEN_PREFIX"])
OTHER_PYARROW = Path(os.environ["SCANTOKEN_OTHER_PYARROW"])
LIBRARY = PREFIX / "lib/libscantoken.so.1"
BUNDLED = sorted((PREFIX / "lib/scantoken").iterdir())
ROWS = 50_000
SUM = sum(range(ROWS))
CORRUPT = 8

pyarrows = pytest.mark.parametrize(
    "site", [Path(pa.__file__).parent.parent, OTHER_PYARROW], ids=["same", "other"]
)


def run(*command, **environment):
    result = subprocess.run(
        command, env={**os.environ, **environment}, capture_output=True, timeout=300
    )
    assert result.returncode == 0, result.stderr.decode(errors="replace")[-4000:]
    return result.stdout.decode(errors="replace")


def exports(library):
    return run("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).splitlines()


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "table.parquet"
    rows = pa.table({"id": range(ROWS), "name": [f"row {i % 97}" for i in range(ROWS)]})
    pq.write_table(rows, path, row_group_size=ROWS // 4, compression="zstd")
    return path


@pytest.fixture(scope="module")
def scan_library(tmp_path_factory):
    path = tmp_path_factory.mktemp("library") / "libscan.so"
    jni = Path(shutil.which("javac")).resolve().parent.parent / "include"
    flags = run("pkg-config", "--cflags", "--libs", "scantoken").split()
    run("cc", "-shared", "-fPIC", f"-I{jni}", f"-I{jni}/linux", HERE / "scan.c", *flags, "-o", path)
    return path


@pytest.fixture(scope="module")
def c_host(tmp_path_factory, scan_library, table):
    program = tmp_path_factory.mktemp("host") / "host"
    run("cc", HERE / "host.c", "-ldl", "-o", program)
    return lambda mode="finish", **env: json.loads(run(program, scan_library, table, mode, **env))


def test_a_c_host_reads(c_host):
    assert c_host()["sum"] == SUM


def test_loading_starts_no_thread(c_host):
    assert c_host()["threads_after_load"] == 1


def test_a_scan_changes_no_signal_handler(c_host):
    assert c_host()["signals_changed"] == 0


def test_dlclose_leaves_the_library_loaded(c_host):
    assert c_host()["loaded_after_dlclose"] == 1


def test_a_process_exits_with_a_scanner_open(c_host):
    assert 0 < c_host("abandon")["sum"] < SUM


def test_a_cpp_host_reads_after_a_failure(scan_library, table, tmp_path):
    damaged = tmp_path / "damaged.parquet"
    damaged.write_bytes(b"PAR1" + b"\xff" * 64 + (64).to_bytes(4, "little") + b"PAR1")
    run("c++", HERE / "host.cc", "-ldl", "-o", tmp_path / "host")
    assert run(tmp_path / "host", scan_library, damaged, table).split() == [f"-{CORRUPT}", str(SUM)]


def test_a_jvm_reads(scan_library, table):
    assert run("java", "-Xcheck:jni", HERE / "Host.java", scan_library, table) == f"{SUM}\n"


@pyarrows
@pytest.mark.parametrize("steps", ["read import read", "import read", "import-global read"])
def test_python_reads_beside_pyarrow(table, site, steps):
    (package,) = site.glob("pyarrow-*.dist-info")
    version = package.stem.removeprefix("pyarrow-")
    command = [sys.executable, HERE / "host.py", LIBRARY, table, *steps.split(), "compare"]
    expected = [str(ROWS) if step == "read" else version for step in steps.split()]
    assert run(*command, PYTHONPATH=site).split() == [*expected, "True"]


@pyarrows
def test_no_symbol_binds_across_to_a_hosts_arrow(c_host, site, tmp_path):
    theirs = [*site.glob("pyarrow/libarrow.so.*"), *site.glob("pyarrow/libparquet.so.*")]
    preload = " ".join(map(str, theirs))
    report = c_host(LD_PRELOAD=preload, LD_DEBUG="bindings", LD_DEBUG_OUTPUT=tmp_path / "log")
    assert report["sum"] == SUM

    log = "".join(file.read_text(errors="replace") for file in tmp_path.iterdir())
    # References to the C and C++ runtimes name a version, which these do not.
    bindings = re.findall(r"binding file (\S+) \[0\] to (\S+) \[0\]: \w+ symbol `(.*)'\n", log)
    ours = [b for b in bindings if b[0].startswith(str(PREFIX))]
    assert any(target.startswith(str(PREFIX)) for _, target, _ in ours)
    assert [b for b in ours if Path(b[1]) in theirs] == []


def test_no_bundled_symbol_can_stand_in_for_a_hosts():
    listing = "".join(run("readelf", "--dyn-syms", "--wide", library) for library in BUNDLED)
    names = re.findall(r" DEFAULT +\d+ (\S+)", listing)
    assert len(names) > 1000
    assert [name for name in names if re.match("_Z.*(arrow|parquet)|EVP_|roaring_", name)] == []


def test_the_exports_are_the_headers_functions():
    header = (PREFIX / "include/scantoken/scantoken.h").read_text()
    declared = re.findall(r"^STK_API [^(]*\b(stk_\w+)\(", header, re.MULTILINE)
    exported = set(exports(LIBRARY)) - {"SCANTOKEN_1.0"}
    assert exported == {f"{name}@@SCANTOKEN_1.0" for name in declared}


def test_only_the_c_and_cpp_runtimes_are_needed():
    runtime = r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so\.\d|ld-linux.*"
    for file in [LIBRARY, PREFIX / "bin/scantoken", *BUNDLED]:
        needed = set(re.findall(r"NEEDED +(\S+)", run("objdump", "-p", file)))
        outside = needed - {library.name for library in [LIBRARY, *BUNDLED]}
        assert [name for name in outside if not re.fullmatch(runtime, name)] == [], file


@pytest.mark.parametrize(("runtime", "baseline"), [("GLIBC", (2, 28)), ("GLIBCXX", (3, 4, 25))])
def test_the_bundled_arrow_asks_for_no_new_runtime(runtime, baseline):
    arrow = [library for library in BUNDLED if re.search("arrow|parquet", library.name)]
    versions = re.findall(rf"\b{runtime}_([\d.]+)", run("objdump", "-p", *arrow))
    assert max(tuple(map(int, version.split("."))) for version in versions) <= baseline
