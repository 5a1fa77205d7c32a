import json
import os
import shutil
import signal
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from command import TIMEOUT, call, fail, json_lines, report, run, started, table_of


@pytest.fixture
def damaged(sales):
    """The first file is sound; the last has a sound footer, and zeros for pages."""
    shutil.copytree(sales, "damaged")
    with open("damaged/part-2.parquet", "r+b") as file:
        file.seek(4)
        file.write(bytes(50_000))
    return "damaged"


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize("split_size", ["128MiB", "20KiB"])
def test_rows_come_in_token_order(sales, sales_rows, threads, split_size):
    assert table_of("scan", sales, "--threads", threads, "--split-size", split_size) == sales_rows


@pytest.mark.parametrize("limit", [0, 1, 8193, 70_001, 10**9])
@pytest.mark.parametrize("where", [[], ["--where", "cents >= 5000"]])
def test_the_limit_is_for_the_whole_result(sales, sales_rows, limit, where):
    matching = sales_rows.filter(pc.field("cents") >= 5000) if where else sales_rows
    expected = matching["id"].to_pylist()[:limit]
    scan = ["scan", sales, *where, "--limit", limit, "--threads", 3, "--split-size", "100KiB"]
    assert table_of(*scan)["id"].to_pylist() == expected
    assert [int(word) for word in run(*scan, "--columns", "id").split()[1:]] == expected
    assert int(run(*scan, "--output", "count")) == len(expected)


def test_one_token_is_shared_among_the_threads(sales_rows):
    pq.write_table(sales_rows, "one.parquet")
    assert len(run("plan", "one.parquet").split()) == 1
    result = call("scan", "one.parquet", "--threads", 3, "--output", "none", "--stats")
    assert result.stdout == b""
    assert json.loads(result.stderr)["row_groups_read"] >= 3


def test_a_count_decodes_nothing(sales):
    result = call("scan", sales, "--columns", "shop", "--output", "count", "--stats")
    stats = json.loads(result.stderr)
    assert (int(result.stdout), stats["rows_returned"], stats["rows_scanned"]) == (
        120000,
        120000,
        0,
    )


def test_filters_add_up_and_may_be_in_a_file(sales):
    Path("filter").write_text("id <\r\n 7", encoding="utf-8-sig")
    assert run("scan", sales, "--columns", "id", "--where", "@filter", "--where", "id > 4") == (
        b"id\n5\n6\n"
    )


def test_an_empty_scan_still_has_its_schema(sales, sales_rows):
    scan = ["scan", sales, "--where", "id < 0"]
    assert run("plan", *scan[1:]) == b""
    assert run(*scan) == b"id,day,shop,cents\n"
    assert run(*scan, "--output", "count") == b"0\n"
    assert table_of(*scan) == sales_rows.slice(0, 0)
    run(*scan, "--to", "empty.parquet")
    assert pq.read_table("empty.parquet") == sales_rows.slice(0, 0)


def test_the_extension_chooses_the_format(sales, sales_rows):
    for name in ("a.parquet", "a.jsonl", "a.arrow"):
        assert run("scan", sales, "--to", name) == b""
    assert pq.read_table("a.parquet") == sales_rows
    assert pa.ipc.open_stream("a.arrow").read_all() == sales_rows
    assert json_lines(Path("a.jsonl").read_bytes())[1]["shop"] == "shop-1"
    assert sorted(os.listdir()) == ["a.arrow", "a.jsonl", "a.parquet"]


def test_to_writes_through_a_link_and_keeps_the_mode(sales):
    Path("real").touch(0o600)
    os.symlink("real", "link")
    run("scan", sales, "--output", "count", "--to", "link")
    assert Path("real").read_text() == "120000\n"
    assert Path("link").is_symlink() and Path("real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("output", ["csv", "arrow", "parquet", "count"])
def test_a_failure_leaves_the_old_file(damaged, output):
    Path("out").write_text("old")
    scan = ["scan", damaged, "--where", "id <> 80005", "--output", output, "--to", "out"]
    assert "part-2.parquet" in fail(*scan, status="CORRUPT")
    assert Path("out").read_text() == "old"
    assert sorted(os.listdir()) == ["damaged", "out"]


@pytest.mark.parametrize(
    ("output", "read"),
    [("arrow", lambda data: pa.ipc.open_stream(data).read_all()), ("parquet", pq.read_table)],
)
def test_a_failure_leaves_binary_output_unreadable(damaged, output, read):
    result = call("scan", damaged, "--output", output)
    assert result.returncode == 1
    with pytest.raises((pa.ArrowInvalid, OSError)):
        read(pa.BufferReader(result.stdout))


def test_a_full_disk_is_a_failure(sales):
    assert "No space" in fail(
        "scan", sales, "--output", "parquet", "--to", "/dev/full", status="IO"
    )


@pytest.mark.parametrize("output", ["csv", "arrow", "parquet"])
def test_a_closed_pipe_ends_quietly(sales, output):
    with started("scan", sales, "--output", output) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait(TIMEOUT)) == (b"", 0)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_signal_cancels_a_scan_that_is_blocked_on_its_output(sales, threads):
    with started("scan", sales, "--threads", threads) as process:
        process.stdout.read(10)
        process.send_signal(signal.SIGTERM)
        assert process.wait(TIMEOUT) == 1
        assert process.stderr.read().startswith(b"scantoken: CANCELLED: ")


def test_describe_and_explain_tell_people_and_programs(sales):
    columns = report("describe", sales)["columns"]
    assert [column["type"] for column in columns] == ["int64", "date", "string", "int64"]
    assert ["day", "date", "yes"] in [
        line.split() for line in run("describe", sales).decode().splitlines()
    ]
    scan = [sales, "--where", "id < 10000", "--workers", "alpha"]
    assert any(step["after"] < step["before"] for step in report("explain", *scan)["steps"])
    (token,) = json_lines(run("inspect", stdin=run("plan", *scan)))
    last = run("explain", *scan).decode().splitlines()[-1].split()
    assert (last[1], last[2], last[-1]) == (token["id"], "10,000", "alpha")
