"""The limits of a `tablets` table: tablets, keys, names of writers and holds, and JSON."""

import json

import jobs
import library
import pytest
from caps import MIB, refused, works
from forgery import definition_of, first_in, head_of
from library import Handle

TABLETS = "tablet count is limited to 100000"
KEY_SIZE = "encoded key size in bytes is limited to 16384"
KEY = {"id": "int64", "part": "int64"}


def hashed(*buckets):
    return [{"columns": [name], "buckets": n} for name, n in zip(KEY, buckets, strict=False)]


def ranges(count):
    return {"columns": ["id"], "splits": [[i] for i in range(1, count)]}


def add_range(lower, **more):
    return {"action": "add-range", "range": {"lower": [lower], "upper": [lower + 1], **more}}


@pytest.mark.parametrize(
    "layout",
    [{"hash": hashed(100_000)}, {"hash": hashed(10, 10), "range": ranges(1000)}],
    ids=["buckets", "buckets and ranges"],
)
def test_the_most_tablets_work(tmp_path, layout):
    def job():
        table = jobs.create(tmp_path, KEY, KEY, **layout)
        jobs.write(table, {"id": [5, 500, 5000], "part": [1, 2, 3]})
        assert jobs.scan_ids(tmp_path) == [5, 500, 5000]
        assert jobs.scan_ids(tmp_path, "id = 500 AND part = 2", snapshot="latest") == [500]
        planned = Handle("scan", "scan_new", table, library.options(snapshot="latest"), None, None)
        assert library.lib.stk_scan_token_count(planned) == 100_000
        assert jobs.read([Handle("token", "scan_token", planned, 99_999)]) == []

    works(job, mib=300, seconds=20)
    split = {"action": "split-tablet", "id": "7"}
    refused(lambda: jobs.alter(jobs.open_table(tmp_path), split), TABLETS)


def test_alter_reaches_the_most_tablets_and_no_more(tmp_path):
    def alter(changes):
        jobs.alter(jobs.open_table(tmp_path), changes)

    def fill():
        bounds = [{"lower": [0], "upper": [10]}]
        jobs.create(tmp_path, KEY, KEY, hash=hashed(2), range={"columns": ["id"], "bounds": bounds})
        alter(
            {
                "action": "split-tablet",
                "id": jobs.describe(jobs.open_table(tmp_path))["tablets"][0]["id"],
                "at": [5],
            }
        )
        alter(add_range(10, hash=hashed(99_997)))
        jobs.write(jobs.open_table(tmp_path), {"id": [1, 10], "part": [1, 1]})
        assert jobs.scan_ids(tmp_path, "id IN (1, 10)") == [1, 10]

    works(fill, mib=300, seconds=20)
    refused(lambda: alter(add_range(11)), TABLETS)
    refused(lambda: alter(add_range(11, hash=hashed(1 << 31))), TABLETS)


TOO_MANY = {
    "one more bucket": lambda: {"hash": hashed(100_001)},
    "2^31 buckets": lambda: {"hash": hashed(1 << 31)},
    "2^32 buckets": lambda: {"hash": hashed(1 << 32)},
    "2^63 - 1 buckets": lambda: {"hash": hashed((1 << 63) - 1)},
    "dimensions": lambda: {"hash": hashed(11, 9091)},
    "dimensions that wrap": lambda: {"hash": hashed(1 << 16, 1 << 16)},
    "buckets and ranges": lambda: {"hash": hashed(9091), "range": ranges(11)},
    "far more buckets and ranges": lambda: {"hash": hashed(100_000), "range": ranges(50_000)},
    "one more range": lambda: {"range": ranges(100_001)},
    "a range's own buckets": lambda: {
        "hash": hashed(2),
        "range": {"bounds": [{"upper": [0]}, {"lower": [0], "hash": hashed(99_999)}]},
    },
}


@pytest.mark.parametrize("way", TOO_MANY)
def test_a_spec_of_more_tablets_is_refused(tmp_path, way):
    layout = TOO_MANY[way]()
    refused(lambda: jobs.create(tmp_path / "table", KEY, KEY, **layout), TABLETS, seconds=4)
    assert not (tmp_path / "table").exists()


def test_a_list_of_changes_stops_at_the_first_too_many(tmp_path):
    first = {"columns": ["id"], "bounds": [{"upper": [0]}]}
    changes = [add_range(i) for i in range(10_000)]
    refused(
        lambda: jobs.alter(
            jobs.create(tmp_path, KEY, KEY, hash=hashed(1000), range=first), changes
        ),
        "change 100: " + TABLETS,
        mib=300,
        seconds=10,
    )


def test_many_nodes_are_checked_quickly(tmp_path):
    nodes = [{"host": f"w{i}", "uri": f"{tmp_path}/{i}"} for i in range(50_000)]
    nodes.append({"host": "last", "uri": f"{tmp_path}/7/inside"})
    refused(
        lambda: jobs.create(tmp_path / "table", KEY, KEY, nodes=nodes),
        "shares the storage",
        "INVALID_ARGUMENT",
        seconds=4,
    )


def test_the_most_key_columns(tmp_path):
    def job(count):
        columns = {f"k{i}": "int64" for i in range(count)}
        dimensions = [{"columns": list(columns), "buckets": 3}]
        table = jobs.create(tmp_path / str(count), columns, columns, hash=dimensions)
        jobs.write(table, {name: [0, int(name == "k63")] for name in columns})
        last = json.dumps([0] * 63 + [1])
        found = jobs.scan(tmp_path / str(count), lower_key=last, fault_tolerant="true")
        assert [list(row.values()) for row in found] == [json.loads(last)]

    works(lambda: job(64))
    for count in (65, 10_000):
        refused(lambda count=count: job(count), "primary-key column count is limited to 64")


def test_the_longest_key_works(tmp_path):
    keys = ["k" * 16_383 + last for last in "abcdef"]

    def job():
        table = jobs.create(tmp_path, {"id": "string"}, range={"splits": [[keys[1]]]})
        jobs.write(table, {"id": keys[::-1]})
        jobs.write(table, {"id": keys[-1:]}, mode="delete")
        assert jobs.scan_ids(tmp_path) == keys[:5]
        (token,) = library.plan(table, lower_key=json.dumps([keys[1]]), fault_tolerant="true")
        assert jobs.ids([jobs.checkpoint(token, 1)]) == keys[2:5]
        assert jobs.ids(library.split(jobs.client(), token, 3)) == keys[1:5]
        jobs.alter(
            table, {"action": "split-tablet", "id": jobs.describe(table)["tablets"][1]["id"]}
        )
        # A filter may hold values that no key could.
        assert jobs.scan_ids(tmp_path, f"id > '{keys[2]}{'z' * MIB}'") == keys[3:5]
        assert jobs.scan_ids(tmp_path, f"id > '{keys[2]}'", snapshot="latest") == keys[3:5]

    works(job)


@pytest.mark.parametrize("size", [16_385, MIB])
def test_a_longer_key_is_refused(tmp_path, size):
    key = "k" * size
    bounds = {"bounds": [{"upper": ["a"]}, {"lower": ["b"]}]}
    works(lambda: jobs.create(tmp_path / "table", {"id": "string"}, range=bounds))
    for job in [
        lambda table: jobs.write(table, {"id": [key]}),
        lambda table: jobs.write(table, {"id": [key]}, mode="delete"),
        lambda table: library.plan(table, lower_key=json.dumps([key])),
        lambda table: library.plan(table, upper_key=json.dumps([key])),
        lambda table: jobs.alter(table, {"action": "add-range", "range": {"lower": [key]}}),
        lambda table: jobs.alter(table, {"action": "split-tablet", "id": "1", "at": [key]}),
        lambda _: jobs.create(tmp_path / "new", {"id": "string"}, range={"splits": [[key]]}),
    ]:
        refused(lambda job=job: job(jobs.open_table(tmp_path / "table")), KEY_SIZE)


def test_a_key_is_measured_as_encoded(tmp_path):
    """Before the end of a key, a zero byte takes two, and two more end the text."""

    def job(name, last):
        table = jobs.create(tmp_path / name, {"id": "binary", "last": "binary"}, ["id", "last"])
        jobs.write(table, {"id": [bytes(8191)], "last": [last]})
        assert jobs.scan_ids(tmp_path / name) == [bytes(8191)]

    works(lambda: job("fits", b""))
    refused(lambda: job("longer", b"x"), KEY_SIZE)


def test_the_longest_writer_id_and_hold_name(tmp_path):
    def commit(name, row):
        table = jobs.open_table(tmp_path)
        staged = library.stage(table, [jobs.pa.record_batch({"id": [row]})])
        library.commit(table, staged, writer_id=name, epoch=1)

    def hold(name):
        return library.bytes_from("table_hold", jobs.open_table(tmp_path), name, None, None)

    def job():
        jobs.create(tmp_path, {"id": "int64"})
        commit("w" * 1024, 1)
        commit("w" * 1024, 2)
        assert jobs.scan_ids(tmp_path) == [1]
        assert json.loads(hold("h" * 1024))["name"] == "h" * 1024

    works(job)
    for size in (1025, MIB):
        name = "n" * size
        refused(lambda name=name: commit(name, 3), "writer id size in bytes is limited to 1024")
        refused(lambda name=name: hold(name), "hold name size in bytes is limited to 1024")
        refused(
            lambda name=name: jobs.stream_scan(jobs.open_table(tmp_path), hold=name),
            "hold name size in bytes is limited to 1024",
        )


def next_offset(table, start):
    stream = Handle("stream", "stream_new", table, None, None, None)
    library.bytes_from("stream_next_offset", stream, start, None, None)


TAKERS_OF_JSON = {
    "spec": lambda _, text: Handle("table", "table_create", jobs.client(), "new", text, None, None),
    "changes": jobs.alter,
    "key": lambda table, text: library.plan(table, lower_key=text),
    "offset": next_offset,
}


@pytest.mark.parametrize("taker", TAKERS_OF_JSON)
def test_json_nesting(samples, tmp_path, monkeypatch, taker):
    """No JSON that is taken can be deep and also right, so the deepest fails for its meaning."""
    monkeypatch.chdir(tmp_path)

    def job(levels):
        TAKERS_OF_JSON[taker](jobs.open_table(samples / "tablets"), "[" * levels + "]" * levels)

    refused(lambda: job(256), "", "INVALID_ARGUMENT")
    for levels in (257, 1_000_000):
        refused(lambda levels=levels: job(levels), "JSON nesting is limited to 256")


def claim_columns(table):
    with definition_of(table) as definition:
        fields = definition["columns"]["fields"]
        fields += [fields[0] | {"name_size": 0}] * 9999
        definition["column_ids"] = list(range(1, 10_002))


def claim_nesting(table):
    with definition_of(table) as definition:
        fields = definition["columns"]["fields"]
        fields[1:1] = [fields[0] | {"kind": "List", "name_size": 0}] * 20_000


def claim_buckets(table):
    with definition_of(table) as definition:
        definition["hash"][0]["buckets"] = 1 << 31


def claim_buckets_of_a_range(table):
    with first_in(table, "ranges", "manifest.Range") as found:
        found["hash"][0]["buckets"] = 1 << 31


def claim_buckets_of_a_tablet(table):
    with first_in(table, "tablets", "manifest.Tablet") as tablet:
        tablet["partition"]["range"]["hash"][0]["buckets"] = 1 << 31


def claim_a_blob(table):
    with head_of(table) as root:
        root["definition"]["size"] = (1 << 32) - 1


def claim_rows(table):
    with first_in(table, "tablets", "manifest.Tablet") as tablet:
        tablet["files"][0].update(rows=(1 << 31) - 1, size=1 << 42)


@pytest.mark.parametrize(
    "claim",
    [
        claim_columns,
        claim_nesting,
        claim_buckets,
        claim_buckets_of_a_range,
        claim_buckets_of_a_tablet,
        claim_a_blob,
        claim_rows,
    ],
)
def test_a_manifest_that_claims_too_much_is_corrupt(tmp_path, claim):
    rows = {"id": range(20), "part": range(20)}
    works(lambda: jobs.write(jobs.create(tmp_path, KEY, KEY, hash=hashed(2)), rows))
    claim(tmp_path)
    refused(lambda: jobs.scan(tmp_path, "id BETWEEN 0 AND 19"), "damaged", "CORRUPT")
