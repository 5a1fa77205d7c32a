"""The size of a token, as it is planned, parsed, split, narrowed and resumed."""

import jobs
import library
import pyarrow as pa
import pyarrow.parquet
import pytest
from caps import MIB, refused, works
from forgery import forge_token, repeat_first
from jobs import IN, LIKE, predicate, serialize, values_of
from library import Handle

MOST = 64 * MIB
PLANNED = r"exceeds the largest token size \(max_token_size\) of "
PARSED = f"token size in bytes is limited to {MOST}"


def one_token(path, where=None, **settings):
    options = library.options(fault_tolerant="true", **settings)
    scan = Handle("scan", "scan_new", jobs.open_table(path), options, where, None)
    return Handle("token", "scan_token", scan, 0)


def token_of_size(path, size, **settings):
    """Padded by its query id. A token's size is a multiple of 8."""
    bare = len(serialize(one_token(path, query_id="q" * 8, **settings)))
    return one_token(path, query_id="q" * (8 + size - bare), **settings)


def test_the_largest_token_works(samples):
    def job():
        token = token_of_size(samples / "parquet", MOST)
        assert library.lib.stk_token_size(token) == MOST
        text = library.bytes_from("token_text", token)
        parsed = Handle("token", "token_parse_text", text)
        del token, text
        assert jobs.ids([parsed]) == jobs.ids([one_token(samples / "parquet")]) != []

    works(job, mib=900, seconds=20)


def test_a_larger_token_is_not_planned(samples):
    refused(lambda: token_of_size(samples / "tablets", MOST + 8), PLANNED, mib=800, seconds=10)


def test_a_filter_that_outgrows_a_token_is_refused(samples):
    large = pa.array([letter * 22 * MIB for letter in "abn"] + ["name-1", "name-2", "name-3"])

    def job():
        one_token(samples / "tablets", predicate("name", IN, values_of(large)))

    refused(job, PARSED, mib=500, seconds=10)


@pytest.mark.parametrize("size", [MOST + 1, 4 * MOST])
def test_more_bytes_are_not_parsed(size):
    data = bytes(size)
    refused(lambda: jobs.parse(data), PARSED, mib=32)
    text = b"AAAA" * (size // 3 + 1)
    refused(lambda: Handle("token", "token_parse_text", text), PARSED)


def test_max_token_size_binds_planning(sample):
    def job():
        token = token_of_size(sample, 4096, max_token_size=4096)
        assert len(serialize(token)) == 4096
        assert jobs.ids([token]) == jobs.ids([one_token(sample)])

    works(job)
    refused(lambda: token_of_size(sample, 4104, max_token_size=4096), PLANNED + "4096")


GROWERS = {
    "narrow": lambda token: [jobs.narrow(token, "name <> 'other'")],
    "split": lambda token: library.split(jobs.client(), token, 2),
    "checkpoint": lambda token: [jobs.checkpoint(token, 1)],
}


@pytest.mark.parametrize("grow", GROWERS)
def test_max_token_size_binds_what_a_token_grows_into(tmp_path, grow):
    rows = {"id": range(50_000), "name": ["n"] * 50_000}
    works(lambda: jobs.write(jobs.create(tmp_path, {"id": "int64", "name": "string"}), rows))

    def job(size):
        grown = GROWERS[grow](token_of_size(tmp_path, size, max_token_size=4096))
        assert all(size < len(serialize(token)) <= 4096 for token in grown)
        scanners = [library.open_scanner(jobs.client(), token) for token in grown]
        assert sum(map(library.drain, scanners)) == 50_000 - (grow == "checkpoint")

    works(lambda: job(3840))
    refused(lambda: job(4096), PLANNED + "4096")


def test_a_small_max_token_size_packs_fewer_files_and_leaves_room_to_resume(tmp_path):
    for i in range(200):
        pa.parquet.write_table(pa.table({"id": [2 * i, 2 * i + 1]}), tmp_path / f"part-{i:03}")

    def job():
        tokens = library.plan(jobs.open_table(tmp_path), max_token_size=1024)
        assert max(len(serialize(token)) for token in tokens) <= 1024
        assert jobs.ids(tokens) == list(range(400))
        assert len(jobs.ids([jobs.checkpoint(token, 1) for token in tokens])) == 400 - len(tokens)

    works(job)


def count_parts(token, **settings):
    parts = Handle(
        "token_list", "token_split", jobs.client(), token, library.options(**settings), None
    )
    return library.lib.stk_token_list_count(parts)


def test_the_parts_of_a_split_take_a_gibibyte_at_most(tmp_path):
    pa.parquet.write_table(pa.table({"name": ["a", "z"] * 10_000}), tmp_path / "part")

    def job():
        where = predicate("name", LIKE, values_of(pa.array(["%" + "n" * 4 * MIB])))
        assert count_parts(one_token(tmp_path, where), parts=(1 << 63) - 1) == 1024 // 4 - 1

    works(job, mib=1200, seconds=15)


def claim_columns(body):
    fields = body["projection"]["fields"]
    fields += [fields[0] | {"name_size": 0}] * 9998


def claim_type_nesting(body):
    fields = body["projection"]["fields"]
    fields[:0] = [fields[0] | {"kind": "List", "name_size": 0}] * 20_000


def claim_struct_fields(body):
    body["projection"]["fields"][0].update(kind="Struct", parameter=(1 << 31) - 1)


def claim_filter_nesting(levels):
    def claim(body):
        nodes = body["filter"]["nodes"]
        nodes[:0] = [nodes[0] | {"kind": "And", "count": 1}] * levels

    return claim


def claim_repeated_names(body):
    stored = body["filter"]
    stored["columns"]["names"] = "n" * 65_535
    stored["columns"]["fields"][0]["name_size"] = 65_535
    test = stored["nodes"][0] | {"count": 0, "matches_null": True, "starts_inside": False}
    stored.update(nodes=[test | {"kind": "Or", "count": 20_000}] + [test] * 20_000)
    stored.update(entries=[], numbers=[])


def claim_buckets(body):
    body["work"]["scope"]["buckets"][0]["count"] = 1 << 31


CLAIMS = {
    "columns": (claim_columns, "column count is limited"),
    "type nesting": (claim_type_nesting, "type nesting is limited"),
    "struct fields": (claim_struct_fields, ""),
    "one more level": (claim_filter_nesting(257), "filter nesting is limited"),
    "filter nesting": (claim_filter_nesting(20_000), "filter nesting is limited"),
    "names": (claim_repeated_names, "names .* is limited"),
    "values": (lambda body: body["filter"]["nodes"][0].update(count=(1 << 32) - 1), "missing"),
    "terms": (
        lambda body: body["filter"]["nodes"][0].update(kind="Or", count=(1 << 32) - 1),
        "missing",
    ),
    "batch rows": (lambda body: body.update(batch_rows=(1 << 24) + 1), "out of range"),
    "batch bytes": (lambda body: body.update(batch_bytes=(1 << 30) + 1), "out of range"),
    "token size": (lambda body: body.update(max_token_size=MOST + 1), "out of range"),
    "buckets": (claim_buckets, ""),
    "column ids": (
        lambda body: body["work"]["scope"]["column_ids"][0].update(count=(1 << 32) - 2),
        "",
    ),
}


@pytest.fixture(scope="module")
def honest_token(samples, tmp_path_factory):
    saved = tmp_path_factory.mktemp("token") / "token"
    works(
        lambda: saved.write_bytes(
            serialize(one_token(samples / "tablets", library.parse_filter("n > 0")))
        )
    )
    return saved.read_bytes()


def test_a_forged_token_within_the_limits_is_read(honest_token):
    forged = forge_token(honest_token, claim_filter_nesting(256))

    def job():
        assert jobs.ids([jobs.parse(forged)]) == jobs.ids([jobs.parse(honest_token)]) != []

    works(job)


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_token_that_claims_too_much_is_refused(honest_token, claim):
    edit, naming = CLAIMS[claim]
    forged = forge_token(honest_token, edit)
    status = "LIMIT_EXCEEDED" if "is limited" in naming else "INVALID_TOKEN"
    refused(lambda: jobs.parse(forged), naming, status, mib=320 if claim == "names" else 64)


@pytest.fixture(scope="module")
def file_token(samples, tmp_path_factory):
    saved = tmp_path_factory.mktemp("token") / "token"
    works(lambda: saved.write_bytes(serialize(one_token(samples / "parquet"))))
    return saved.read_bytes()


def claim_folders(count, uri_size=100, first_path="a", files=None):
    def claim(body):
        work = body["work"]
        body["table_uri"] = "file:///".ljust(uri_size, "t")
        work["folders"] = [{"path": first_path}] + [{}] * (count - 1)
        work["files"] = [work["files"][0] | {"folder": i} for i in range(files or count)]
        work["slices"] *= files or count
        work["names"] = work.get("names", []) * (files or count)

    return claim


def test_many_folders_share_the_longest_uri(file_token):
    forged = forge_token(file_token, claim_folders(20_000, uri_size=16_384))

    def job():
        assert serialize(jobs.parse(forged)) == forged

    works(job, mib=32)


def test_a_token_with_a_longer_uri_or_spare_folders_is_refused(file_token):
    for claim, naming in [
        (claim_folders(1, uri_size=16_385), "URI is too long"),
        (claim_folders(20_000, files=1), "folder without files"),
    ]:
        forged = forge_token(file_token, claim)
        refused(lambda forged=forged: jobs.parse(forged), naming, "INVALID_TOKEN", mib=32)


def test_a_token_that_names_one_path_again_and_again_is_refused(file_token):
    claim = claim_folders(20_000, first_path="p" * 8000)
    honest = forge_token(file_token, claim)
    works(lambda: jobs.parse(honest), mib=32)
    forged = forge_token(file_token, claim, lambda work: repeat_first(work, field=1))
    refused(lambda: jobs.parse(forged), "not a list of files", "INVALID_TOKEN", mib=32)


@pytest.mark.parametrize("path", ["/" + "a" * 16_377, "/" + " " * 5459, "/a" * 8 * MIB], ids=len)
def test_a_longer_uri_is_not_opened(path):
    refused(lambda: jobs.open_table(path), "URI length in bytes is limited to 16384", mib=64)
