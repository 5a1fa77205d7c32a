"""`write`: values by the table's types, bad rows, and files that have types of their own."""

import csv
import datetime
import decimal
import gzip
import os
from pathlib import Path

import pyarrow as pa
import pyarrow.orc as orc
import pyarrow.parquet as pq
import pytest
from command import create, fail, report, rows_of, run, save, write


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("int16", "-1 200.00", -1200),
        ("decimal(9,2)", "1.5e2", decimal.Decimal("150.00")),
        ("decimal(12,2)", '"12,34,567.5"', decimal.Decimal("1234567.50")),
        ("bool", "Yes", True),
        ("binary", "0x00FF", b"\x00\xff"),
        ("date", "20260304", datetime.date(2026, 3, 4)),
        ("date", "2026/3/4 00:00", datetime.date(2026, 3, 4)),
        ("timestamp_ntz", "4 Mar 2026 12:05 AM", datetime.datetime(2026, 3, 4, 0, 5)),
        (
            "timestamp",
            '"Wed, 04 Mar 2026 00:30:00.25 +0100"',
            datetime.datetime(2026, 3, 3, 23, 30, 0, 250_000, datetime.timezone.utc),
        ),
    ],
)
def test_values_are_parsed_by_the_tables_types(kind, text, expected):
    write(create("t", {"id": "int64", "v": kind}), f"id,v\n1,{text}\n")
    assert rows_of("t") == [(1, expected)]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("int8", "128"),
        ("int64", "9223372036854775808"),
        ("int64", "1.5"),
        ("int64", "1.23457E+11"),
        ("int64", "12 34"),
        ("float", "1e39"),
        ("double", "$5"),
        ("decimal(4,2)", "0.125"),
        ("decimal(4,2)", "100"),
        ("bool", "2"),
        ("binary", "abc"),
        ("date", "2026-02-29"),
        ("date", "2026-03-04 10:00"),
        ("date", "46000"),
        ("timestamp", "2026-03-04 24:30"),
        ("timestamp", "2026-03-04 10:00:00.0000001"),
        ("timestamp", "2026-03-04 10:00 EST"),
        ("timestamp_ntz", "2026-03-04 10:00+02:00"),
        ("list<int8>", "[300]"),
    ],
)
def test_a_value_that_does_not_fit_is_never_bent(kind, text):
    create("t", {"id": "int64", "note": "string", "v": kind})
    message = fail("write", "t", save(f'id,note,v\n1,"a\nb",\n\n2,c,{text}\n'))
    assert "data.csv, line 5, column 'v'" in message
    assert rows_of("t") == []


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("", "empty"),
        (bytes(range(256)), "neither text"),
        ("1,a\n2,b\n", "--header"),
        ("id,nmae\n1,a\n", "'nmae'"),
        ("id,name,NAME\n1,a,b\n", "same column"),
        ("id,name\n1,a\n2\n", "line 3: the row has 1 field"),
        ("id,name\n1,a\n2,cut sho\0\0\0\0", "cut short"),
        ('id,name\n1,a\n2,"cut sho', "line 3: the quote"),
        ('{"id": 1}\n{"id": 2, "na', "line 2: bad JSON"),
        ("id,name\n1,a\n2,b,\n", "line 3: the row has 3 fields"),
        ('id,name\n1,"a\n2,b\n', "line 2: the quote"),
        ('id,name\n1,"a"b"\n', "line 2: text follows"),
        ("id,name\n,a\n", "line 2, column 'id'"),
        (",id,name\n0,1,a\n", "no heading"),
        ("1,a\nid,name\n2,b\n", "--skip-lines 1"),
        ("id,name\n1,a\nid,name\n", "repeats the header"),
        ("id,name\n1,é\n".encode() + b"2,\xe9\n", "line 3: the text is not UTF-8"),
        ("id,name\n1,a\n".encode("utf-16")[:-1], "not UTF-16"),
        (gzip.compress(b"id,name\n" + b"1,a\n" * 999)[:-9], "decompress"),
        ('{"id": 1}\n{"id": 2,}\n', "line 2: bad JSON"),
        ('{"id": 1}\n[2]\n', "line 2: a row must be"),
        ('{"id": 1, "id": 2}\n', "twice"),
        ('[{"id": 1},\n{"id": 2}', "cut short"),
    ],
)
def test_a_malformed_file_names_the_place_and_changes_nothing(content, named):
    create("t", {"id": "int64", "name": "string"})
    message = fail("write", "t", save(content, "data"))
    assert named in message and "data" in message
    assert rows_of("t") == []


def test_flags_describe_a_file_that_cannot_be_detected():
    create("t", {"id": "int64", "name": "string"})
    save('say "hi\n1: Łódź :x\n'.encode("iso-8859-2"))
    flags = "--encoding ISO-8859-2 --delimiter : --skip-lines 1 --header id,name,x --trim"
    run("write", "t", "data.csv", *flags.split(), "--ignore-unknown")
    assert rows_of("t") == [(1, "Łódź")]


def test_rejects_collects_bad_rows_and_the_rest_is_written():
    create("t", {"id": "int64", "tags": "list<int8>"})
    save('id,tags\n1,[1]\n2,"[2,300]"\n3\n,[]\n5,[5]\n')
    result = report("write", "t", "data.csv", "--rejects", "bad.csv")
    assert (result["rows_inserted"], result["rows_rejected"]) == (2, 3)
    assert rows_of("t") == [(1, [1]), (5, [5])]
    with open("bad.csv") as file:
        bad = [(row["line"], row["column"], row["row"]) for row in csv.DictReader(file)]
    assert bad == [("3", "tags", '2,"[2,300]"'), ("4", "", "3"), ("5", "id", ",[]")]
    fail("write", "t", "data.csv", "--rejects", "./data.csv", code=2)
    fail("write", "t", save("id\nx\n"), "--rejects", "bad.csv", "--mode", "overwrite")
    assert len(rows_of("t")) == 2


def test_a_word_that_may_mean_null_names_the_flag():
    create("t", {"id": "int64", "n": "int64"})
    assert "--null '?'" in fail("write", "t", save("id,n\n1,?\n"))
    run("write", "t", "data.csv", "--null", "?")
    assert rows_of("t") == [(1, None)]


@pytest.mark.parametrize(
    ("kind", "first", "other", "again"),
    [
        ("int32", "-7", "7", "-7.0"),
        ("decimal(9,3)", "1.5", "15", "1.50"),
        ("string", '"O\'Hara, é"', "O", '"O\'Hara, é"'),
        ("binary", "00ff", "00", "0x00FF"),
        ("date", "2026-03-04", "2026-03-05", "4 Mar 2026"),
        ("timestamp", "2026-03-04T10:00:00.5Z", "2026-03-04", "2026-03-04 11:00:00.5+01:00"),
        ("timestamp_ntz", "2026-03-04 22:00", "2026-03-04", "2026-03-04 10:00 PM"),
    ],
)
def test_a_repeated_key_names_both_lines(kind, first, other, again):
    create("t", {"n": "int64", "id": kind}, key=("id", "n"))
    save(f"n,id\n1,{other}\nbad,{first}\n2,{first}\n\n1,{first}\n")
    piped = f"Title\n\nid,n\n{again},1\n".encode()
    message = fail(
        "write", "t", "data.csv", "-", "--rejects", "bad.csv", stdin=piped, status="ALREADY_EXISTS"
    )
    assert "data.csv, line 6 and standard input, line 4: " in message
    assert message.count("above the header") == 1
    assert len(Path("bad.csv").read_text().splitlines()) == 2


def test_a_key_that_the_table_has_or_lacks_names_its_row():
    write(create("t", {"id": "int64", "v": "int64"}), "id\n20000\n")
    pq.write_table(pa.table({"id": range(1, 30_000)}), "data.parquet")
    message = fail("write", "t", "data.parquet", status="ALREADY_EXISTS")
    assert "data.parquet, row 20000: " in message and "already in the table" in message
    save('{"id": 20000, "v": 1}\n{"id": 5, "v": 1}\n', "data.jsonl")
    assert "data.jsonl, line 2: " in fail(
        "write", "t", "data.jsonl", "--mode", "update", status="NOT_FOUND"
    )


def test_rows_that_straddle_read_blocks_stay_whole():
    texts = [f'{"é" * (i % 50)}"\r\n{i}' for i in range(40_000)] + ["x" * 3_000_000]
    with open("data.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
    run("write", create("t", {"id": "int64", "text": "string"}), "data.csv")
    assert rows_of("t") == list(enumerate(texts))


def test_every_format_joins_one_commit(tmp_path):
    def part(number):
        return pa.table(
            {"NAME": pa.array(["n"], pa.large_string()), "id": pa.array([number], "int16")}
        )

    pq.write_table(part(1), "1.parquet")
    orc.write_table(part(2), "2.orc")
    for number, new in ((3, pa.ipc.new_file), (4, pa.ipc.new_stream)):
        with new(str(number), part(number).schema) as writer:
            writer.write(part(number))
    save('{"name": "n", "id": 5}\r\n', "5.jsonl")
    save('[\n {"id": 6,\n  "name": "n"}\n]', "6.json")
    os.mkdir("7")
    pq.write_table(part(7), "7/part.parquet")
    pq.write_table(part(8), "piped")
    os.mkdir("scratch")
    create("t", {"id": "int64", "name": "string"})
    before = len(report("history", "t")["snapshots"])
    files = sorted(name for name in os.listdir() if name[0].isdigit())
    environment = {**os.environ, "TMPDIR": str(tmp_path / "scratch")}
    run("write", "t", *files, "-", stdin=Path("piped").read_bytes(), env=environment)
    assert rows_of("t") == [(number, "n") for number in range(1, 9)]
    assert len(report("history", "t")["snapshots"]) == before + 1
    assert os.listdir("scratch") == []


@pytest.mark.parametrize(
    ("kind", "values", "kept"),
    [
        ("int8", pa.array([1, 300]), 1),
        ("int64", pa.array([2.0, 2.5]), 2),
        ("date", pa.array([0, 1], pa.timestamp("s")), datetime.date(1970, 1, 1)),
        ("timestamp_ntz", pa.array([0, 1], pa.timestamp("ns")), datetime.datetime(1970, 1, 1)),
        ("decimal(3,1)", pa.array(["1.5", "1.55"]), decimal.Decimal("1.5")),
        ("string", pa.array([b"ok", b"\xff"]), "ok"),
        ("string", pa.array([b"ok", b"\xff"]).dictionary_encode(), "ok"),
        ("string", pa.array([b"ok", b"\xffx"], pa.binary(2)), "ok"),
        ("int32", pa.array([b"7", b"\x12"]), 7),
        ("list<string>", pa.array([[b"ok"], [b"\xff"]]), ["ok"]),
        ("struct<a:string>", pa.array([{"A": b"ok"}, {"A": b"\xff"}]), {"a": "ok"}),
        (
            "struct<a:binary,f:double,n:int8>",
            pa.array(
                [{"a": "1234", "f": 0.1, "n": n} for n in (1, 300)],
                pa.struct({"a": pa.string(), "f": pa.float32(), "n": pa.int64()}),
            ),
            {"a": b"1234", "f": 0.10000000149011612, "n": 1},
        ),
        (
            "map<string,string>",
            pa.array([[(b"k", b"v")], [(b"k", b"\xff")]], pa.map_(pa.binary(), pa.binary())),
            [("k", "v")],
        ),
    ],
)
def test_typed_files_convert_only_without_loss(kind, values, kept):
    pq.write_table(pa.table({"id": [1, 2], "v": values}), "data.parquet")
    create("t", {"id": "int64", "v": kind})
    assert "data.parquet, row 2, column 'v'" in fail("write", "t", "data.parquet")
    run("write", "t", "data.parquet", "--rejects", "bad.csv")
    assert rows_of("t") == [(1, kept)]


@pytest.mark.parametrize("output", ["arrow", "parquet"])
def test_piped_data_that_is_cut_short_is_refused(sales, output):
    run("create", "t", "--like", sales, "--key", "id")
    stream = run("scan", sales, "--output", output)
    assert "standard input" in fail("write", "t", "-", stdin=stream[:-4], status="CORRUPT")
    assert rows_of("t") == []


def test_an_arrow_stream_must_end_once_and_with_its_marker():
    create("t", {"id": "int64"})
    # The last value has the bytes of the marker.
    rows = pa.table({"id": [1, 2**32 - 1]})
    with pa.ipc.new_stream("whole", rows.schema) as writer:
        writer.write(rows)
    whole = Path("whole").read_bytes()
    assert whole[-16:-8] == whole[-8:]
    assert "lacks the marker" in fail("write", "t", "-", stdin=whole[:-8], status="CORRUPT")
    assert "goes on after" in fail("write", "t", "-", stdin=whole * 2, status="CORRUPT")
    assert report("write", "t", "-", stdin=whole)["rows_inserted"] == 2
