import json
import os
from pathlib import Path

import pyarrow as pa
import pyarrow.orc as orc
import pyarrow.parquet as pq
import pytest
from s3_server import BUCKET

CORPUS = os.environ.get("SCANTOKEN_CORPUS")
TRAPS = json.loads(Path(CORPUS, "traps/cases.json").read_text()) if CORPUS else []


def write_ids(path, ids):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table({"id": ids}), path)


@pytest.mark.parametrize("case", TRAPS, ids=[case["name"] for case in TRAPS])
def test_each_trap_gives_exactly_its_rows(scantoken, server, case):
    uri = server.upload(Path(CORPUS, "traps", case["name"]), f"traps/{case['name']}")
    for number, query in enumerate(case["queries"]):
        where = ["--where", query["filter"]] if "filter" in query else []
        split = ["--split-size", "200"] if number % 2 else []
        assert scantoken.ids("scan", uri, "--columns", "id", *where, *split) == query["ids"], query


def test_a_lookup_fetches_little(scantoken, relay, table):
    assert scantoken.ids("scan", table.uri, "--where", "id = 123456") == [123456]
    assert sum(request.body_bytes for request in relay.requests) < table.size / 4


def test_a_tree_is_listed_at_once_and_a_small_object_is_fetched_once(
    scantoken, server, relay, tmp_path
):
    for day in range(20):
        write_ids(tmp_path / f"t/day={day}/hour=1/part.parquet", [day])
    uri = server.upload(tmp_path / "t", "tree")
    arguments = ["--format", "parquet", "--where", "day = 7"]
    tokens = scantoken("plan", uri, *arguments)
    # A listing of one key only asks whether a folder exists.
    assert (
        sum(request.is_listing and "max-keys=1&" not in request.path for request in relay.requests)
        == 1
    )
    relay.requests.clear()
    assert scantoken.ids("read", stdin=tokens) == [7]
    assert [request.method for request in relay.requests] == ["GET", "HEAD"]


def test_orc_streams_share_requests(scantoken, server, relay, tmp_path):
    columns = {name: [str(row) for row in range(100_000)] for name in "abcdefgh"}
    orc.write_table(pa.table(columns), tmp_path / "part.orc")
    tokens = scantoken("plan", server.upload(tmp_path, "wide-orc"))
    relay.requests.clear()
    assert scantoken.rows("read", stdin=tokens)[-1] == dict.fromkeys(columns, "99999")
    assert sum(request.is_read for request in relay.requests) <= 12


def test_awkward_keys_are_read(scantoken, server, tmp_path):
    names = ["a b", "c+d", "e%20f", "g?h#i", "j:k", "ü&=;"]
    for number, name in enumerate(names):
        write_ids(tmp_path / "t" / f"{name}.parquet", [number])
    uri = server.upload(tmp_path / "t", "awkward")
    assert scantoken.ids("read", stdin=scantoken("plan", uri)) == list(range(len(names)))
    assert scantoken.ids("scan", f"{uri}/g%3Fh%23i.parquet") == [3]


def test_only_allowed_prefixes_are_touched(scantoken, relay, table):
    tokens = scantoken("plan", table.uri, "--where", "id = 5", "--allow-root", table.uri)
    assert scantoken.ids("read", "--allow-root", f"s3://{BUCKET}", stdin=tokens) == [5]
    relay.requests.clear()
    for root in (table.uri[:-1], f"{table.uri}/below", "/"):
        scantoken.fails("PERMISSION_DENIED", "read", "--allow-root", root, stdin=tokens)
        scantoken.fails("PERMISSION_DENIED", "plan", table.uri, "--allow-root", root)
    assert relay.requests == []


def test_local_tokens_are_read_from_s3_under_a_remap(scantoken, server, tmp_path):
    folder = tmp_path / "t"
    write_ids(folder / "part.parquet", [1, 2])
    tokens = scantoken("plan", folder)
    uri = server.upload(folder, "remapped")
    (folder / "part.parquet").unlink()
    assert scantoken.ids("read", "--remap", f"{folder}={uri}", stdin=tokens) == [1, 2]


def test_a_stream_gives_each_object_once(scantoken, server, tmp_path):
    def arrive(name, ids, keep=None):
        write_ids(tmp_path / "file", ids)
        server.put(f"arrivals/{name}", (tmp_path / "file").read_bytes()[:keep])

    def follow():
        uri = f"s3://{BUCKET}/arrivals"
        return scantoken.ids("stream", uri, "--state", tmp_path / "state", "--once")

    arrive("m.parquet", [1, 2])
    assert follow() == [1, 2]
    assert follow() == []
    arrive("a.parquet", [3])
    arrive("z.parquet", [4], keep=20)
    assert follow() == [3]
    arrive("z.parquet", [4])
    assert follow() == [4]


def test_a_copied_tablets_table_is_read_but_not_written(scantoken, server, tmp_path):
    data, folder = tmp_path / "data.parquet", tmp_path / "t"
    write_ids(data, range(1000))
    scantoken("create", folder, "--like", data, "--key", "id", "--hash", "id:4")
    scantoken("write", folder, data)
    scantoken("delete", folder, "--where", "id >= 900")
    uri = server.upload(folder, "tablets")
    assert scantoken.ids("read", stdin=scantoken("plan", uri)) == list(range(900))
    assert scantoken.ids("scan", uri, "--where", "id = 7") == [7]
    assert "read-only" in scantoken.fails("UNSUPPORTED", "delete", uri, "--where", "id = 7").stderr
