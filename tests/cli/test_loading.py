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
from command import call, create, fail, report, rows_of, run, write

CLEAN = (
    "id,zip,name,price,day\n"
    '1,00123,"Zoë, ""Z""",1234.5,2026-03-04\n'
    '2,99501,"two\nlines €",,2026-12-25\n'
    "3,10001,Al,-0.25,\n"
)
ROWS = [
    (1, "00123", 'Zoë, "Z"', 1234.5, datetime.date(2026, 3, 4)),
    (2, "99501", "two\nlines €", None, datetime.date(2026, 12, 25)),
    (3, "10001", "Al", -0.25, None),
]


def delimited(delimiter):
    return CLEAN.replace(",", delimiter).replace(f"Zoë{delimiter}", "Zoë,")


def dated(first, second):
    return CLEAN.replace("2026-03-04", first).replace("2026-12-25", second)


def ended(ending):
    return CLEAN.replace("\n", ending).replace(f"two{ending}", "two\n")


SAVED = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf16": delimited("\t").encode("utf-16"),
    "utf16-unmarked": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "crlf": ended("\r\n"),
    "cr": ended("\r"),
    "no-last-newline": CLEAN.rstrip(),
    "bars": delimited("|"),
    "decimal-comma": delimited(";").replace("1234.5", "1.234,5").replace("-0.25", "-0,25"),
    "ledger-brackets": CLEAN.replace("-0.25", "(0.25)"),
    "ledger-minus": CLEAN.replace("-0.25", "0.25-"),
    "thousands": CLEAN.replace("1234.5", '"1,234.50"'),
    "blank-rows": "\n" + ended("\n\n,,,,\n \n"),
    "title": "Sales report\nMade on 4 March, by id\n\n" + CLEAN,
    "wide-title": "Sales report,,,,\n" + CLEAN,
    "sep-line": "sep=;\n" + delimited(";"),
    "loose-header": CLEAN.replace("id,zip,name,price,day", " ID , Zip,NAME ,Price,Day"),
    "padded": delimited(", "),
    "trailing-delimiter": ended(",\n"),
    "na": CLEAN.replace('",,', '",NA,').replace("25,\n", "25,NULL\n"),
    "day-first": dated("4.3.2026", "25.12.2026"),
    "month-first": dated("03/04/2026", "12/25/2026"),
    "month-names": dated('"March 4th, 2026"', "25-Dec-2026"),
}


def save(content, name="data.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def types_like(content, *flags, name="data.csv"):
    table = report("create", "t", "--like", save(content, name), "--key", "id", *flags)
    return [column["type"] for column in table["columns"]]


@pytest.mark.parametrize("way", SAVED)
def test_however_it_was_saved_it_gives_the_same_table(way):
    assert types_like(SAVED[way]) == ["int64", "string", "string", "double", "date"]
    run("write", "t", "data.csv")
    assert rows_of("t") == ROWS


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        ("1|-2|NA", "int64"),
        ("1|007", "string"),
        ("+4930123|+4930124", "string"),
        ("12E3|45E6", "string"),
        ("1|2.5|NaN", "double"),
        ("1|12345678901234567890", "decimal(38,0)"),
        ("0.5|9007199254740993", "decimal(38,1)"),
        ("TRUE|false", "bool"),
        ("2026-01-01|2026-01-01 10:00", "timestamp_ntz"),
        ("2026-01-01T10:00:00+01:00", "timestamp"),
        ("2026-02-30", "string"),
        ("1.2.10|1.10.11", "string"),
        ("|", "string"),
        ("1|" * 5000 + "x", "string"),
    ],
    ids=lambda value: value[:20],
)
def test_like_picks_a_type_that_keeps_every_value(values, kind):
    rows = "".join(f"{i},{value}\n" for i, value in enumerate(values.split("|")))
    assert types_like("id,v\n" + rows) == ["int64", kind]


def test_what_is_kept_as_typed_but_looks_wrong_is_noted():
    save("id,name,price\n1.0, Al,1\n2.0,Bo,#DIV/0!\n3.0,Cy,3\n")
    notes = call("create", "t", "--like", "data.csv", "--key", "id").stderr.decode()
    assert "line 3, column 'price': '#DIV/0!' makes the column text" in notes
    assert b"--trim" in call("write", "t", "data.csv").stderr
    assert repr(rows_of("t")[0]) == "(1, ' Al', '1')"


def test_a_total_never_passes_silently_for_a_row():
    assert types_like("id,n\n1,5\n2,6\nTotal,11\n") == ["int64", "int64"]
    assert "line 4" in fail("write", "t", "data.csv")
    create("u", {"id": "string", "n": "int64"})
    assert b"line 4 looks like a total" in call("write", "u", "data.csv").stderr


def test_like_takes_flags_and_can_print_its_spec():
    flags = ["--key", "ID,zip", "--hash", "zip:3", "--type", "price=decimal(9,2)"]
    save(run("create", "t", "--like", save(CLEAN), *flags, "--dry-run"), "spec.json")
    assert not Path("t").exists()
    table = report("create", "t", "--spec", "spec.json")
    assert (len(table["tablets"]), table["columns"][3]["type"]) == (3, "decimal(9,2)")
    assert "'nope'" in fail("create", "u", "--like", "data.csv", "--key", "id,nope")


def test_like_finds_nested_types_in_json():
    rows = '{"id": 1, "tags": ["a"], "at": {"x": 1}, "n": "12"}\n{"id": 2, "at": {"y": 0.5}}\n'
    assert types_like(rows, name="data.jsonl")[1:] == [
        "list<string>",
        "struct<x:int64,y:double>",
        "string",
    ]


@pytest.mark.parametrize(
    ("kind", "value", "flags", "expected"),
    [
        ("date", "03/04/2026", ["--date-order", "dmy"], datetime.date(2026, 4, 3)),
        ("date", "03/04/2026", ["--date-order", "mdy"], datetime.date(2026, 3, 4)),
        (
            "date",
            "3/4/51",
            ["--date-order", "mdy", "--first-year", 1950],
            datetime.date(1951, 3, 4),
        ),
        ("double", "1.234", ["--decimal", "comma"], 1234),
        ("double", "1,234", ["--decimal", "comma"], 1.234),
        ("int32", "1,234", ["--decimal", "point"], 1234),
        ("string", "NA", ["--null", "NA"], None),
        ("string", "NA", ["--null", ""], "NA"),
    ],
)
def test_an_ambiguous_value_names_the_flag_that_settles_it(kind, value, flags, expected):
    create("t", {"id": "int64", "v": kind})
    message = fail("write", "t", save(f"id;v\n1;{value}\n"), "--rejects", "bad.csv")
    assert "data.csv, line 2, column 'v'" in message and value in message and flags[0] in message
    run("write", "t", "data.csv", *flags)
    assert rows_of("t") == [(1, expected)]


@pytest.mark.parametrize(("row", "expected"), [('"1","-"', None), ('1,"-"', "-"), ("1,-", None)])
def test_quotes_protect_a_null_word_unless_every_field_has_them(row, expected):
    write(create("t", {"id": "int64", "v": "string"}), f"id,v\n{row}\n", "--null", "-")
    assert rows_of("t") == [(1, expected)]


def test_evidence_may_come_late_in_the_file_and_must_agree():
    create("t", {"id": "int64", "day": "date"})
    rows = "id,day\n" + "".join(f"{i},03/04/2026\n" for i in range(80_000)) + "-1,04/30/2026\n"
    assert "--date-order" in fail("write", "t", save(rows + "-2,30/04/2026\n"))
    write("t", rows)
    assert rows_of("t", "--where", "id = 0") == [(0, datetime.date(2026, 3, 4))]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("1,NA,NA\n2,N14228,1", [None, "N14228"]),
        ('1,"NA",NA\n2,NA,1\n3,"US",1', ["NA", None, "US"]),
        ("1,NA,\n2,word,1", ["NA", "word"]),
        ("1,NA,1\n2,US,1", ["NA", "US"]),
        ('1,"",\n2,,1', ["", None]),
        ('"1","",""', [None]),
    ],
)
def test_null_in_text_is_spelled_as_elsewhere_in_the_file(rows, expected):
    write(create("t", {"id": "int64", "text": "string", "n": "int64"}), "id,text,n\n" + rows)
    assert [row[1] for row in rows_of("t")] == expected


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
