"""The names that programs pass as text, which no ABI tool sees. Only add to these."""

import json

import library
import pytest
from golden import HISTORY
from library import Handle, bytes_from, options

READING = {
    "columns": "id",
    "lower_key": "[1]",
    "upper_key": "[9]",
    "fault_tolerant": "true",
    "split_size": "1MiB",
    "max_token_size": "64KiB",
    "batch_rows": 5,
    "batch_bytes": 4096,
    "workers": "a,b",
    "portable_types": "false",
    "query_id": "q",
}
CHOICES = {"strings": ["plain", "view", "dictionary"], "replica_selection": ["closest", "leader"]}
COUNTERS = """
    rows_returned batches_returned rows_scanned rows_from_metadata rows_deleted bytes_read
    read_requests files_opened files_skipped row_groups_read row_groups_skipped_by_statistics
    row_groups_skipped_by_bloom_filter row_groups_skipped_by_dictionary rows_skipped_by_page_index
    pages_read pages_skipped replica_failovers
""".split()


@pytest.fixture
def table(golden):
    return library.open_table(golden.client, HISTORY, format="tablets")


def test_client_and_table_options(golden):
    s3 = {"endpoint": "http://127.0.0.1:1", "region": "r", "retries": 1, "timeout": "5s"}
    s3.update(access_key="a", secret_key="s", session_token="t", anonymous="false")
    client = library.new_client(
        **{"host": "h", "location": "/l", "allow_root": golden.data, "remap": golden.remap},
        **{"memory_limit": "1GiB", "threads": 2},
        **{f"s3.{key}": value for key, value in s3.items()},
    )
    assert len(golden.read(library.plan(library.open_table(client, HISTORY, snapshot=2)))) == 40
    files = {"format": "parquet", "partition_type": "day=string", "settle_time": "90s"}
    for schema in ["union", "first", "id:int64,day:string"]:
        folder = library.open_table(client, "/golden/folder", schema=schema, **files)
        rows = golden.read(library.plan(folder, "day = '2026-01-02'", columns="id"))
        assert rows["id"].to_pylist() == [2]
    first, second = sorted((golden.data / "folder").glob("*/*/*.parquet"))[:2]
    assert len(golden.read(library.plan(library.open_table(client, first, path=second)))) == 3


@pytest.mark.parametrize("key, value", [(k, v) for k, values in CHOICES.items() for v in values])
def test_scan_options(golden, table, key, value):
    tokens = library.plan(table, snapshot="latest", limit=100, **READING, **{key: value})
    assert sorted(golden.read(tokens)["id"].to_pylist()) == list(range(1, 9))
    parts = Handle(
        "token_list", "token_split", golden.client, tokens[0], options(size="1GiB"), None
    )
    assert library.lib.stk_token_list_count(parts) == 1
    assert set(COUNTERS) <= set(library.counters(library.open_scanner(golden.client, tokens[0])))


def test_stream_options(golden, table):
    settings = options(start=2, hold="h", hold_lifetime="12h", **READING)
    stream = Handle("stream", "stream_new", table, settings, None, None)
    start = bytes_from("stream_initial_offset", stream, None)
    ceiling = bytes_from("stream_next_offset", stream, start, None, None)
    limits = options(max_rows=999, max_bytes="1GiB", max_files=999, ceiling=ceiling.decode())
    assert bytes_from("stream_next_offset", stream, start, limits, None) == ceiling
    assert golden.read(library.plan_step(stream, start, ceiling))["id"].to_pylist() == [3, 3, 4, 4]


def test_write_and_upkeep_options(golden, table):
    rows = golden.rows("before-stages").slice(0, 1).to_batches()
    staged = library.stage(table, rows, mode="insert", buffer_size="8MiB", lease="7d")
    library.commit(table, staged, overwrite="true", writer_id="w", epoch=1)
    assert len(golden.read(library.plan(table))) == 1
    hold = bytes_from("table_hold", table, "h", options(snapshot=3, lifetime="90m"), None)
    assert json.loads(hold)["version"] == 3
