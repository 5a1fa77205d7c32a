"""A scanner's memory follows its batch and page sizes, not its table."""

import random
import shutil

import jobs
import library
import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet
import pytest
from caps import MIB, refused, works

ROWS = 400_000
WIDTH = 400
CAP_MIB = 80


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """160 MB that does not compress: one row group, one stripe, and one tablet."""
    folder = tmp_path_factory.mktemp("large")

    def make():
        noise = pa.py_buffer(random.Random(1).randbytes(ROWS * WIDTH))
        data = pa.Array.from_buffers(pa.binary(WIDTH), ROWS, [None, noise]).cast(pa.binary())
        numbers = pa.array(range(ROWS + 1))
        rows = pa.table({"id": numbers[:-1], "data": data})
        plain = {"compression": "none", "use_dictionary": False, "row_group_size": ROWS}
        pa.parquet.write_table(rows, folder / "parquet", **plain)
        lists = pa.ListArray.from_arrays(numbers.cast(pa.int32()), data)
        pa.parquet.write_table(rows.set_column(1, "data", lists), folder / "nested", **plain)
        pa.orc.write_table(rows, folder / "orc", stripe_size=1 << 30)
        table = jobs.create(folder / "tablets", {"id": "int64", "data": "binary"})
        library.write(table, rows.to_batches(10_000))
        library.write(table, rows.take(list(range(0, ROWS, 50))).to_batches(), mode="upsert")

    works(make, mib=2000, seconds=60)
    yield folder
    shutil.rmtree(folder)


def count_rows(tokens):
    return sum(library.drain(library.open_scanner(jobs.client(), token)) for token in tokens)


@pytest.mark.parametrize("name", ["parquet", "nested", "orc", "tablets"])
@pytest.mark.parametrize("where", [None, "id <> 7"])
def test_a_large_table_is_read_in_little_memory(large, name, where):
    def job():
        table = jobs.open_table(large / name)
        (token,) = library.plan(table, where, split_size="1GiB", fault_tolerant="true")
        assert count_rows([token]) == ROWS - bool(where)

    works(job, mib=CAP_MIB)


def test_a_stream_of_changes_is_read_in_little_memory(large):
    def job():
        tokens = jobs.stream_scan(jobs.open_table(large / "tablets"), start=1)
        assert count_rows(tokens) == ROWS + 2 * ROWS // 50

    works(job, mib=CAP_MIB)


@pytest.mark.parametrize("name", ["parquet", "nested", "orc", "tablets"])
def test_batch_bytes_bounds_memory_whatever_batch_rows_is(large, name):
    def job():
        tokens = library.plan(jobs.open_table(large / name), batch_rows=1 << 24, batch_bytes=MIB)
        assert count_rows(tokens) == ROWS

    works(job, mib=CAP_MIB)


def test_a_small_file_that_decodes_to_much_is_read_in_little_memory(tmp_path):
    indices = pa.repeat(pa.scalar(0, pa.int32()), 4000)
    repeated = pa.DictionaryArray.from_arrays(indices, pa.array(["x" * 100_000]))
    pa.parquet.write_table(pa.table({"text": repeated}), tmp_path / "part", store_schema=False)

    def job():
        assert count_rows(library.plan(jobs.open_table(tmp_path), batch_bytes=MIB)) == 4000

    works(job, mib=CAP_MIB)


def test_the_largest_batch(tmp_path):
    most = 1 << 24
    pa.parquet.write_table(
        pa.table({"flag": pa.repeat(True, most + 1)}), tmp_path / "part", row_group_size=2 * most
    )

    def job(rows):
        (token,) = library.plan(jobs.open_table(tmp_path), batch_rows=rows, batch_bytes="1GiB")
        sizes = [
            len(batch) for batch in library.batches(library.open_scanner(jobs.client(), token))
        ]
        assert sum(sizes) == most + 1 and max(sizes) <= most

    works(lambda: job(most))
    refused(lambda: job(most + 1), f"batch_rows.*{most}", "INVALID_ARGUMENT")
