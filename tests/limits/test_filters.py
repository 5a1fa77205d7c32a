"""The limits of a filter, by each way of making one."""

from ctypes import c_int64

import jobs
import library
import pyarrow as pa
import pytest
from caps import MIB, refused, works
from jobs import IN, LIKE, connect, predicate, scan_ids, values_of
from library import Handle, call, parse_filter

NESTING = "filter nesting is limited to 256"
LIST = "IN list length is limited to 1000000"
SIZE = "terms and values in a filter is limited to 10000000"
TEXT = f"names and text in a filter is limited to {256 * MIB}"
ALL_IDS = range(-5, 95)


def alternating(levels):
    """Each level decides one id: the even ones pass, as do the negative ones at the bottom."""
    opened = (f"id <> {i} AND (" if i % 2 else f"id = {i} OR (" for i in range(levels))
    # A pattern merges with no other test, so the bound filter is as deep as the text.
    return "".join(opened) + "name LIKE '%--%'" + ")" * levels


def built_alternating(levels):
    built = parse_filter("name LIKE '%--%'")
    for i in reversed(range(levels)):
        test = parse_filter(f"id <> {i}" if i % 2 else f"id = {i}")
        built = connect("and" if i % 2 else "or", test, built)
    return built


def built_negations(levels):
    built = parse_filter("id < 0 ")
    for _ in range(levels):
        built = Handle("filter", "filter_not", built)
    return built


ALTERNATING_IDS = [i for i in ALL_IDS if i < 0 or i % 2 == 0]
NESTED = {
    "parentheses": (lambda n: parse_filter("(" * n + "id < 0" + ")" * n), list(range(-5, 0))),
    "negations": (lambda n: parse_filter("NOT " * n + "id < 0"), list(range(-5, 0))),
    "negated groups": (
        lambda n: parse_filter("NOT (" * n + "id < 0" + ")" * n),
        list(range(-5, 0)),
    ),
    "connectives": (lambda n: parse_filter(alternating(n)), ALTERNATING_IDS),
    "built negations": (built_negations, list(range(-5, 0))),
    "built connectives": (built_alternating, ALTERNATING_IDS),
}


@pytest.mark.parametrize("way", NESTED)
def test_the_deepest_filter_works(sample, way):
    make, expected = NESTED[way]

    def job():
        tokens = library.plan(jobs.open_table(sample), make(256))
        assert jobs.ids(tokens) == expected
        assert b"filter" in library.bytes_from("token_inspect", tokens[0])
        parts = [part for token in tokens for part in library.split(jobs.client(), token, 3)]
        assert jobs.ids(parts) == expected

    works(job)


@pytest.mark.parametrize("way", NESTED)
@pytest.mark.parametrize("levels", [257, 1_000_000])
def test_a_deeper_filter_is_refused(way, levels):
    refused(lambda: NESTED[way][0](min(levels, 9999) if "conn" in way else levels), NESTING)


def test_the_deepest_filter_deletes(tmp_path):
    def job():
        table = jobs.create(tmp_path, {"id": "int64", "name": "string"})
        jobs.write(table, {"id": ALL_IDS, "name": [f"name-{i}" for i in ALL_IDS]})
        Handle("commit", "table_delete", table, built_alternating(256), None, None)
        assert scan_ids(tmp_path) == list(range(1, 95, 2))

    works(job)


@pytest.mark.parametrize("levels", [255, 256])
def test_narrowing_counts_its_own_level(samples, levels):
    def job():
        tokens = library.plan(jobs.open_table(samples / "parquet"), alternating(levels))
        narrowed = [jobs.narrow(token, "n IS NOT NULL") for token in tokens]
        assert jobs.ids(narrowed) == [i for i in ALTERNATING_IDS if i % 10]

    if levels < 256:
        works(job)
    else:
        refused(job, NESTING)


def test_a_chain_built_pairwise_is_one_level(samples):
    def job():
        chain, term = parse_filter("id = 1"), parse_filter("n = 6")
        for _ in range(50_000):
            chain = connect("or", chain, term)
        assert scan_ids(samples / "parquet", chain) == [1, 2]

    works(job, seconds=10)


def multiples_of_three(count):
    """Out of order, and with gaps, so that no range can stand for them."""
    return [i * 7919 % count * 3 for i in range(count)]


@pytest.fixture(scope="module")
def million():
    return multiples_of_three(1_000_000)


@pytest.fixture(scope="module")
def million_text(million):
    return ",".join(map(str, million))


def test_the_longest_list_works_as_text(sample_of_each_work, million_text):
    def job():
        assert scan_ids(sample_of_each_work, f"id IN ({million_text})") == list(range(0, 95, 3))

    works(job, mib=400, seconds=15)


def test_the_longest_list_works_as_an_array_of_text_that_narrows(samples, million):
    names = pa.array([f"name-{i}" for i in million])

    def job():
        tokens = library.plan(jobs.open_table(samples / "parquet"), "id < 10")
        where = predicate("name", IN, values_of(names[:1], names[1:]))
        assert jobs.ids(jobs.narrow(token, where) for token in tokens) == [0, 3, 6, 9]

    works(job, mib=600, seconds=20)


def test_a_longer_list_is_refused_as_text(million_text):
    refused(lambda: parse_filter(f"id IN ({million_text},1)"), LIST)
    far = b"id NOT IN (" + b"1," * 20_000_000 + b"1)"
    refused(lambda: parse_filter(far), LIST, mib=200)


def test_a_longer_list_is_refused_as_it_is_built():
    full = pa.repeat(1, 1_000_000)
    refused(lambda: call("values_add_int64", values_of(full), c_int64(1)), LIST, mib=200)
    refused(lambda: values_of(full, full[:1]), LIST, mib=200)
    refused(lambda: values_of(*[full] * 1000), LIST, mib=200)
    refused(lambda: values_of(pa.repeat(1, 1_000_001)), LIST)
    refused(lambda: values_of(pa.Array.from_buffers(pa.null(), 1 << 40, [None])), LIST)


def filter_of_size(size):
    """An OR of lists. It counts one, and so does each test and each value."""
    full, rest = divmod(size - 2, 100_000)
    longest = predicate("id", IN, values_of(pa.repeat(7, 99_999)))
    return connect("or", *[longest] * full, predicate("id", IN, values_of(pa.repeat(9, rest))))


def test_the_largest_filter_works(samples):
    def job():
        assert scan_ids(samples / "tablets", filter_of_size(10_000_000)) == [7, 9]

    works(job, seconds=15)


def test_a_larger_filter_is_refused():
    refused(lambda: filter_of_size(10_000_001), SIZE)

    def double_forever():
        built = parse_filter("id = 1")
        while True:
            built = connect("or", built, built)

    refused(double_forever, SIZE)


@pytest.mark.parametrize("term", [b"a", b"id IN (" + b"1," * 999 + b"1)"], ids=["terms", "lists"])
def test_a_far_larger_text_is_refused_before_it_is_held(term):
    text = (term + b" OR ") * (60_000_000 // (len(term) + 4)) + term
    refused(lambda: parse_filter(text), SIZE, seconds=10)


def test_a_long_chain_of_tests_works(sample_of_each_work):
    text = " OR ".join(f"id = {i} AND n = {i * 3}" for i in range(0, 60_000, 2))

    def job():
        assert scan_ids(sample_of_each_work, text) == [i for i in range(0, 95, 2) if i % 10]

    works(job, mib=200, seconds=10)


def filter_with_text(size):
    """An OR of tests of `name`, whose names and values take `size` bytes."""
    full, rest = divmod(size - len("name" + "name-7" + "name"), MIB)
    shared = predicate("name", IN, values_of(pa.array(["x" * (MIB - len("name"))])))
    last = predicate("name", IN, values_of(pa.array(["y" * rest])))
    return connect("or", parse_filter("name = 'name-7'"), *[shared] * full, last)


def test_the_most_text_works(samples):
    def job():
        assert scan_ids(samples / "parquet", filter_with_text(256 * MIB)) == [7]

    works(job, mib=700, seconds=15)


def test_more_text_is_refused():
    refused(lambda: filter_with_text(256 * MIB + 1), TEXT)
    large = pa.array(["%" + "x" * MIB])
    refused(lambda: connect("or", *[predicate("name", LIKE, values_of(large))] * 10_000), TEXT)
    refused(lambda: connect("or", *[predicate("x" * MIB, IN, None)] * 10_000), TEXT)


def test_an_array_that_repeats_a_large_value_is_refused():
    indices = pa.repeat(pa.scalar(0, pa.int8()), 1_000_000)
    terabyte = pa.DictionaryArray.from_arrays(indices, pa.array(["x" * MIB]))
    refused(lambda: values_of(terabyte), TEXT, mib=320, seconds=5)
