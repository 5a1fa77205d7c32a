import base64
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from command import ROOT, TIMEOUT, call, create, fail, json_lines, run, started, table_of, write


@pytest.fixture
def tokens(sales):
    path = Path("tokens")
    path.write_bytes(run("plan", sales, "--split-size", "200KiB"))
    assert len(path.read_bytes().split()) > 2
    return path


def ids_of(csv):
    return [int(line.split(b",")[0]) for line in csv.splitlines()[1:]]


def test_tokens_read_one_by_one_give_the_table(tokens, sales_rows):
    parts = [table_of("read", stdin=token) for token in tokens.read_bytes().split()]
    assert pa.concat_tables(parts) == sales_rows


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_token_file_may_come_from_windows(tokens, encoding):
    tokens.write_bytes(tokens.read_text().replace("\n", " \r\n\r\n").encode(encoding))
    assert run("read", tokens, "--output", "count") == b"120000\n"


def test_no_tokens_give_an_empty_result():
    assert run("read") == b""
    assert run("read", "--output", "count") == b"0\n"
    assert table_of("read").shape == (0, 0)
    assert "no token" in fail("read", "--output", "parquet")


@pytest.mark.parametrize("command", ["read", "inspect", "split --parts 2", "narrow --where id>1"])
def test_a_damaged_token_is_named_before_any_output(tokens, command):
    lines = tokens.read_bytes().split()
    tokens.write_bytes(b"\n".join([lines[0], b"", lines[1][:-40]]))
    assert "tokens, line 3" in fail(*command.split(), tokens, status="INVALID_TOKEN")


def test_tokens_of_different_schemas_are_refused(sales):
    mixed = run("plan", sales, "--columns", "id,day") + run("plan", sales, "--columns", "id,shop")
    message = fail("read", stdin=mixed)
    assert "line 2" in message and "column 2" in message


def test_a_moved_table_is_stale_until_it_is_remapped(sales, tmp_path):
    shutil.copytree(sales, "here")
    token = run("plan", "here")
    os.rename("here", "there")
    fail("read", "--output", "count", stdin=token, status="STALE")
    remap = f"{tmp_path}/here={tmp_path}/there"
    assert run("read", "--output", "count", "--remap", remap, stdin=token) == b"120000\n"


def test_split_keeps_the_rows_and_the_root(sales, sales_rows):
    token = run("plan", sales)
    parts = run("split", "--parts", 5, stdin=token)
    (parent,) = json_lines(run("inspect", stdin=token))
    children = json_lines(run("inspect", stdin=parts))
    fields = (
        "id root_id format table columns filter snapshot estimated_rows estimated_bytes replicas"
    )
    assert set(fields.split()) <= parent.keys()
    assert len({child["id"] for child in children}) == 5
    assert {child["root_id"] for child in children} == {parent["id"]}
    assert table_of("read", stdin=parts) == sales_rows


def test_narrow_drops_what_cannot_match(tokens, sales_rows):
    narrowed = run("narrow", tokens, "--where", "id BETWEEN 5 AND 9")
    assert len(narrowed.split()) == 1
    assert table_of("read", stdin=narrowed) == sales_rows.slice(5, 5)
    assert run("narrow", tokens, "--where", "id < 0") == b""


def test_flatc_decodes_a_token_from_the_schema_alone(sales):
    Path("token.bin").write_bytes(base64.b64decode(run("plan", sales)))
    flatc = ["flatc", "--json", "--strict-json", ROOT / "schema/token.fbs", "--", "token.bin"]
    subprocess.run(flatc, check=True)
    body = json.loads(Path("token.json").read_text())["body"]
    assert body["format"] == "parquet"
    assert str(sales) in body["table_uri"]


@pytest.mark.parametrize("step", [17_001, 40_000, 120_000])
def test_a_checkpoint_may_replace_its_input(tokens, sales_rows, step):
    parts = []
    while tokens.read_bytes():
        run("read", tokens, "--max-rows", step, "--checkpoint", tokens, "--to", "part.parquet")
        parts.append(pq.read_table("part.parquet"))
    assert pa.concat_tables(parts) == sales_rows
    assert [len(part) for part in parts] == [
        min(step, 120_000 - i) for i in range(0, 120_000, step)
    ]


def test_stopping_at_the_last_match_leaves_an_empty_checkpoint(sales, sales_rows):
    token = run("plan", sales, "--where", "cents = 77")
    matches = len(sales_rows.filter(pc.field("cents") == 77))
    assert (
        len(table_of("read", "--max-rows", matches, "--checkpoint", "rest", stdin=token)) == matches
    )
    assert Path("rest").read_bytes() == b""


def test_stopping_at_once_keeps_every_token(tokens):
    assert run("read", tokens, "--max-rows", 0, "--checkpoint", "rest") == b"id,day,shop,cents\n"
    assert Path("rest").read_bytes() == tokens.read_bytes()


@pytest.mark.parametrize("output", ["csv", "arrow"])
def test_sigterm_ends_the_output_and_leaves_the_rest(tokens, output):
    with started("read", tokens, "--checkpoint", "rest", "--output", output) as process:
        data = process.stdout.read(1)
        process.send_signal(signal.SIGTERM)
        data += process.stdout.read()
        assert process.wait(TIMEOUT) == 0
    first = ids_of(data) if output == "csv" else pa.ipc.open_stream(data).read_all()[0].to_pylist()
    assert 0 < len(first) < 120_000
    assert first + ids_of(run("read", "rest")) == list(range(120_000))


@pytest.mark.parametrize("to_file", [False, True])
def test_a_failure_leaves_a_checkpoint_for_what_was_not_delivered(sales, to_file):
    shutil.copytree(sales, "table")
    token = run("plan", "table")
    os.rename("table/part-1.parquet", "away")
    result = call("read", "--checkpoint", "rest", *(["--to", "out"] * to_file), stdin=token)
    assert result.returncode == 1 and not Path("out").exists()
    assert len(ids_of(result.stdout)) == (0 if to_file else 40_000)
    os.rename("away", "table/part-1.parquet")
    assert ids_of(result.stdout) + ids_of(run("read", "rest")) == list(range(120_000))


def test_a_closed_pipe_leaves_the_checkpoint_alone(tokens):
    before = tokens.read_bytes()
    with started("read", tokens, "--checkpoint", tokens) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert process.wait(TIMEOUT) == 1
    assert tokens.read_bytes() == before


def test_a_checkpoint_that_cannot_be_made_stops_the_read_first(tokens):
    assert "no/rest" in fail("read", tokens, "--checkpoint", "no/rest", status="NOT_FOUND")


def test_tablets_refuse_to_checkpoint_without_fault_tolerance():
    write(create("t", {"id": "int64"}), "id\n1\n2\n")
    both = run("plan", "t", "--fault-tolerant") + run("plan", "t")
    message = fail("read", "--max-rows", 1, "--checkpoint", "rest", stdin=both)
    assert "line 2" in message and "--fault-tolerant" in message
    assert not Path("rest").exists()
