"""The limits on columns: how many, how deep, and how long their names are."""

import ctypes
import struct

import jobs
import library
import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet
import pytest
from caps import MIB, refused, works
from library import Handle

COUNT = "column count is limited to 10000"
DEPTH = 64
NESTING = f"type nesting is limited to {DEPTH}"
WRITERS = {"parquet": pa.parquet.write_table, "orc": pa.orc.write_table}


def names(count):
    return ["id", *(f"c{i}" for i in range(1, count))]


def wide_rows(count):
    numbers = pa.array(range(count + 1))
    return {name: numbers[i : i + 2] for i, name in enumerate(names(count))}


def wide_result(count):
    return [{name: i + row for i, name in enumerate(names(count))} for row in (0, 1)]


def int_columns(count):
    return dict.fromkeys(names(count), "int64")


def write_wide_parquet(count, path):
    pa.parquet.write_table(pa.table(wide_rows(count)), path, use_dictionary=False)


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def protobuf(*fields):
    return b"".join(
        varint(tag << 3) + varint(value)
        if isinstance(value, int)
        else varint(tag << 3 | 2) + varint(len(value)) + value
        for tag, value in fields
    )


def write_wide_orc(count, path):
    """The same rows, laid out here, since ORC's own writer takes gigabytes for so many columns."""
    columns = [b"\xfe" + varint(2 * i) + varint(2 * i + 2) for i in range(count)]
    streams = [(1, protobuf((1, 1), (2, i), (3, len(data)))) for i, data in enumerate(columns, 1)]
    data, directory = b"".join(columns), protobuf(*streams, *[(2, protobuf((1, 0)))] * (count + 1))
    children = b"".join(map(varint, range(1, count + 1)))
    row = protobuf((1, 12), (2, children), *((3, name.encode()) for name in names(count)))
    stripe = protobuf((1, 3), (2, 0), (3, len(data)), (4, len(directory)), (5, 2))
    footer = protobuf((3, stripe), (4, row), *[(4, protobuf((1, 4)))] * count, (6, 2))
    tail = protobuf((1, len(footer)), (2, 0), (4, b"\x00\x0c"), (8000, b"ORC"))
    path.write_bytes(b"ORC" + data + directory + footer + tail + bytes([len(tail)]))


@pytest.mark.parametrize("write", [write_wide_parquet, write_wide_orc])
def test_the_widest_file_works_and_a_wider_one_is_refused(tmp_path, write):
    write(10_000, tmp_path / "widest")
    write(10_001, tmp_path / "wider")

    def job():
        assert jobs.scan(tmp_path / "widest", "c9999 > 0") == wide_result(10_000)

    works(job, mib=400, seconds=15)
    refused(lambda: jobs.scan(tmp_path / "wider", columns="id"), COUNT)


def test_a_union_of_files_and_folder_names_counts_as_one(tmp_path):
    rows = pa.table(wide_rows(10_000))
    for folder, columns in [("a", range(5000)), ("b", range(5000, 10_000))]:
        (tmp_path / folder).mkdir()
        pa.parquet.write_table(rows.select(columns), tmp_path / folder / "part")

    def job():
        found = jobs.scan(tmp_path, "c9999 = 10000", columns="id,c5000")
        assert found == [{"id": None, "c5000": 5001}]

    works(job, seconds=10)
    pa.parquet.write_table(pa.table({"extra": [1]}), tmp_path / "extra")
    refused(lambda: jobs.scan(tmp_path), COUNT)
    (tmp_path / "extra").unlink()
    (tmp_path / "a").rename(tmp_path / "day=1")
    (tmp_path / "b").rename(tmp_path / "day=2")
    refused(lambda: jobs.scan(tmp_path), COUNT)


def open_with_arrow_schema(path, columns):
    schema = (ctypes.c_void_p * 9)()
    pa.schema(columns)._export_to_c(ctypes.addressof(schema))
    return Handle("table", "table_open", jobs.client(), path, None, schema, None)


GIVEN_SCHEMAS = {
    "text": lambda path, n: jobs.open_table(path, schema=":int64,".join(names(n)) + ":int64"),
    "arrow": lambda path, n: open_with_arrow_schema(path, dict.fromkeys(names(n), pa.int64())),
}


@pytest.mark.parametrize("way", GIVEN_SCHEMAS)
def test_a_given_schema(samples, way):
    def job(count):
        table = GIVEN_SCHEMAS[way](samples / "parquet", count)
        assert jobs.read(library.plan(table, "id = 3")) == [dict.fromkeys(names(count)) | {"id": 3}]

    works(lambda: job(10_000))
    refused(lambda: job(10_001), COUNT)
    refused(lambda: job(100_000), COUNT, mib=200, seconds=5)


def test_a_projection_of_too_many_names_is_refused(sample):
    refused(lambda: jobs.scan(sample, columns="id," * 1_000_000 + "id"), COUNT)


def test_the_widest_tablets_table_works(tmp_path):
    rows = pa.record_batch(wide_rows(10_000))

    def job():
        table = jobs.create(tmp_path, int_columns(9999))
        jobs.alter(table, {"action": "add-column", "name": "c9999", "type": "int64"})
        library.write(table, [rows])
        assert jobs.scan(tmp_path, "c9999 > 0", fault_tolerant="true") == wide_result(10_000)

    works(job, mib=600, seconds=20)
    one_more = {"action": "add-column", "name": "extra", "type": "int64"}
    refused(lambda: jobs.alter(jobs.open_table(tmp_path), one_more), COUNT)

    # A stream adds `_change` and `_version`.
    def stream(count):
        tokens = jobs.stream_scan(jobs.open_table(tmp_path), columns=",".join(names(count)))
        assert [len(row) for row in jobs.read(tokens)] == [count + 2] * 2

    works(lambda: stream(9998), mib=400, seconds=15)
    refused(lambda: stream(9999), COUNT)


@pytest.mark.parametrize("count", [10_001, 60_000])
def test_a_wider_spec_or_list_of_changes_is_refused(tmp_path, count):
    refused(lambda: jobs.create(tmp_path, int_columns(count)), COUNT, seconds=4)
    changes = [{"action": "add-column", "name": name, "type": "int64"} for name in names(count)[1:]]
    refused(lambda: jobs.alter(jobs.create(tmp_path, int_columns(1)), changes), COUNT, seconds=4)


def test_a_wider_batch_is_refused(tmp_path):
    rows = pa.record_batch(wide_rows(10_001))
    refused(lambda: library.write(jobs.create(tmp_path, int_columns(1)), [rows]), COUNT)


# The text of a type, the type, and a value of it, each made from those of the level below.
WRAPPERS = {
    "list": ("list<", pa.list_, lambda value: [value]),
    "struct": ("struct<f:", lambda kind: pa.struct({"f": kind}), lambda value: {"f": value}),
    "map": ("map<int64,", lambda kind: pa.map_(pa.int64(), kind), lambda value: [(1, value)]),
}


def type_text(wrapper, wraps):
    return WRAPPERS[wrapper][0] * wraps + "int64" + ">" * wraps


def nested_rows(wrapper, wraps):
    _, wrap_type, wrap_value = WRAPPERS[wrapper]
    kind, value = pa.int64(), 7
    for _ in range(wraps):
        kind, value = wrap_type(kind), wrap_value(value)
    return pa.table({"id": [1, 2], "deep": pa.array([value, None], kind)})


def most_wraps(wrapper):
    """The row and the innermost value are a level each, and a list or map is two."""
    return (DEPTH - 2) // (1 if wrapper == "struct" else 2)


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("kind", WRITERS)
def test_the_deepest_file_works_and_a_deeper_one_is_refused(tmp_path, kind, wrapper):
    rows = nested_rows(wrapper, most_wraps(wrapper))
    WRITERS[kind](rows, tmp_path / "deepest")

    def job():
        assert jobs.scan(tmp_path / "deepest") == rows.to_pylist()

    works(job)
    for wraps in (most_wraps(wrapper) + 1, 200):
        WRITERS[kind](nested_rows(wrapper, wraps), tmp_path / "deeper")
        refused(lambda: jobs.scan(tmp_path / "deeper"), NESTING)


def test_a_parquet_footer_nested_without_end_is_refused(tmp_path):
    """In Thrift's compact form: groups of one child each, an int64, and no row groups."""
    group, leaf = b"\x35\x02\x18\x01f\x15\x02\x00", b"\x15\x04\x25\x02\x18\x01f\x00"
    footer = b"\x15\x02\x19\xfc\x80\x80\x04" + group * 65535 + leaf + b"\x16\x00\x19\x0c\x00"
    (tmp_path / "part").write_bytes(b"PAR1" + footer + struct.pack("<I", len(footer)) + b"PAR1")
    refused(lambda: jobs.scan(tmp_path), NESTING)


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_the_deepest_type_works_in_tablets_and_in_a_given_schema(tmp_path, wrapper):
    rows = nested_rows(wrapper, most_wraps(wrapper))
    text = type_text(wrapper, most_wraps(wrapper))
    pa.parquet.write_table(rows.select(["id"]), tmp_path / "file")

    def job():
        table = jobs.create(tmp_path / "table", {"id": "int64", "deep": text})
        library.write(table, rows.to_batches(1)[::-1], buffer_size=1)
        jobs.write(table, {"id": [1]}, mode="upsert")
        jobs.upkeep(table, "compact")
        assert jobs.scan(tmp_path / "table", fault_tolerant="true") == rows.to_pylist()
        for given in (
            jobs.open_table(tmp_path / "file", schema=f"deep:{text}"),
            open_with_arrow_schema(tmp_path / "file", [rows.schema.field("deep")]),
        ):
            assert jobs.read(library.plan(given)) == [{"deep": None}] * 2

    works(job)


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("excess", [1, 100_000])
def test_a_deeper_type_is_refused_as_text(tmp_path, samples, wrapper, excess):
    text = type_text(wrapper, most_wraps(wrapper) + excess)
    change = {"action": "add-column", "name": "deep", "type": text}
    refused(lambda: jobs.create(tmp_path, {"id": "int64", "deep": text}), NESTING)
    refused(lambda: jobs.alter(jobs.create(tmp_path, {"id": "int64"}), change), NESTING)
    refused(
        lambda: library.plan(jobs.open_table(samples / "parquet", schema=f"deep:{text}")), NESTING
    )


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_a_deeper_type_is_refused_as_arrow(tmp_path, samples, wrapper):
    for wraps in (most_wraps(wrapper) + 1, 200):
        rows = nested_rows(wrapper, wraps)
        refused(
            lambda rows=rows: library.plan(
                open_with_arrow_schema(samples / "parquet", list(rows.schema))
            ),
            NESTING,
        )
    refused(
        lambda: library.write(jobs.create(tmp_path, int_columns(1)), rows.to_batches()), NESTING
    )


def test_a_filter_and_a_projection_reach_the_deepest_field(tmp_path):
    pa.parquet.write_table(nested_rows("struct", DEPTH - 2), tmp_path / "part")
    path = "deep" + ".f" * (DEPTH - 2)

    def job():
        assert jobs.scan_ids(tmp_path, f"{path} = 7", columns=f"id,{path}") == [1]

    works(job)
    refused(lambda: jobs.scan(tmp_path, path + ".f" * MIB + " = 7"), "no field", "INVALID_ARGUMENT")


@pytest.mark.parametrize("kind", WRITERS)
def test_the_longest_name_in_a_file(tmp_path, kind):
    def job(name):
        assert jobs.scan(tmp_path, f"{name} = 2") == [{name: 2}]

    for size in (65_535, 65_536, MIB):
        name = "n" * size
        WRITERS[kind](pa.table({name: [1, 2]}), tmp_path / "part")
        if size == 65_535:
            works(lambda name=name: job(name))
        else:
            refused(lambda name=name: job(name), "column name size in bytes is limited to 65535")


def test_the_longest_name_in_tablets(tmp_path):
    name = "é" * 512

    def job():
        jobs.write(jobs.create(tmp_path / "table", {name: "int64"}, [name]), {name: [1, 2]})
        assert jobs.scan(tmp_path / "table", f'"{name}" = 2') == [{name: 2}]

    def alter(**change):
        jobs.alter(jobs.open_table(tmp_path / "table"), change)

    works(job)
    limit = "column name size in bytes is limited to 1024"
    for longer in (name + "n", "n" * 4 * MIB):
        refused(lambda n=longer: jobs.create(tmp_path / "new", {n: "int64"}, [n]), limit)
        refused(lambda n=longer: alter(action="add-column", name=n, type="int64"), limit)
        refused(lambda n=longer: alter(action="rename-column", name=name, new_name=n), limit)
