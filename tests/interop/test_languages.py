"""Any language reads what any other planned.

Every planner must give C's bytes, so a reader of C's tokens has read every planner's.
"""

import pyarrow as pa
import pytest
from samples import ROWS, assert_same

BINDINGS = ["go", "rust", "java"]
every_language = pytest.mark.parametrize("language", ["c", *BINDINGS])

# Several tokens, whose batches start in the middle of a page and of a bitmap's byte.
WHERE = "id >= 3 AND id <> 500"
SMALL_PARTS = {"split_size": 8192, "batch_rows": 77, "fault_tolerant": "true"}
EVERY_SETTING = {
    "columns": "string,id",
    "limit": 50,
    "max_token_size": 65536,
    "batch_bytes": 100_000,
    "replica_selection": "leader",
    "workers": "w1,w2",
    "strings": "view",
    "portable_types": "true",
    "query_id": "query 🦀",
}
TABLETS_SETTINGS = {"lower_key": "[10]", "upper_key": "[800]", "snapshot": "latest"}


def matching(sample):
    return sample.rows.take([i for i in range(3, ROWS) if i != 500])


@pytest.mark.parametrize("language", BINDINGS)
def test_the_same_config_gives_the_same_bytes(driver, sample, language):
    every = {**EVERY_SETTING, **(TABLETS_SETTINGS if sample.format == "tablets" else {})}
    for where, settings in [("", {}), (WHERE, SMALL_PARTS), ("string <> '🦀'", every)]:
        expected = driver("c").plan(sample.path, where, **settings)
        assert expected
        assert driver(language).plan(sample.path, where, **settings) == expected


@every_language
def test_the_values_read_are_those_written(driver, sample, language):
    tokens = driver("c").plan(sample.path, WHERE, **SMALL_PARTS)
    assert len(tokens) > 1
    rows, left = driver(language).read(tokens)
    assert_same(rows, matching(sample))
    assert left == []


@every_language
@pytest.mark.parametrize("layout", ["view", "dictionary"])
def test_text_arrives_in_the_layout_asked_for(driver, parquet_sample, language, layout):
    settings = {**SMALL_PARTS, "columns": "string,binary", "strings": layout}
    rows, _ = driver(language).read(driver("c").plan(parquet_sample.path, WHERE, **settings))
    kinds = {"view": pa.string_view(), "dictionary": pa.dictionary(pa.int32(), pa.string())}
    assert rows["string"].type == kinds[layout]
    assert rows.to_pydict() == matching(parquet_sample).select(["string", "binary"]).to_pydict()


def test_a_scan_begun_in_go_continues_in_rust_and_c_and_ends_in_java(driver, sample):
    tokens = driver("go").plan(sample.path, WHERE, **SMALL_PARTS)
    expected, done = matching(sample), 0
    for language, count in [("go", 101), ("rust", 333), ("c", 7)]:
        rows, tokens = driver(language).read(tokens, count)
        assert_same(rows, expected.slice(done, count))
        done += count
    assert_same(driver("java").read(tokens)[0], expected.slice(done))


@every_language
def test_a_damaged_token_has_the_same_status_everywhere(driver, parquet_sample, language, tmp_path):
    (token,) = driver("c").plan(parquet_sample.path)
    result = driver(language).attempt("read", tmp_path / "rows", tokens=[token[:-40]])
    assert result.returncode == 1
    assert "INVALID_TOKEN" in result.stdout + result.stderr


@every_language
def test_the_benchmark_gets_one_answer_for_each_line_of_tokens(driver, parquet_sample, language):
    tokens = driver("c").plan(parquet_sample.path, WHERE, **SMALL_PARTS)
    first = driver("c").read(tokens[:1])[0].num_rows
    answers = driver(language).run("time", tokens=[" ".join(tokens), tokens[0]])
    assert [int(line.split()[0]) for line in answers] == [matching(parquet_sample).num_rows, first]
