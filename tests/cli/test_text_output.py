import csv
import datetime
import decimal
import io
import json
import random
import struct

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from command import duck, fail, json_lines, on_terminal, run, table_of

D = decimal.Decimal
NAN, INF = float("nan"), float("inf")

# Type, value, CSV, JSON.
SPELLINGS = [
    (pa.bool_(), True, "true", "true"),
    (pa.int8(), -128, "-128", "-128"),
    (pa.int64(), -(2**63), "-9223372036854775808", "-9223372036854775808"),
    (pa.uint64(), 2**64 - 1, "18446744073709551615", "18446744073709551615"),
    (pa.float32(), 0.1, "0.1", "0.1"),
    (pa.float64(), -0.0, "-0.0", "-0.0"),
    (pa.float64(), 5e-324, "5e-324", "5e-324"),
    (pa.float64(), NAN, "NaN", '"NaN"'),
    (pa.float64(), -INF, "-Infinity", '"-Infinity"'),
    (pa.decimal128(9, 3), D("-0.050"), "-0.050", "-0.050"),
    (pa.decimal128(38, 1), D("9" * 37 + ".5"), "9" * 37 + ".5", "9" * 37 + ".5"),
    (pa.decimal256(60, 50), D("-1e-50"), "-0." + "0" * 49 + "1", "-0." + "0" * 49 + "1"),
    (pa.string(), "", '""', '""'),
    (pa.string(), "NA", '"NA"', '"NA"'),
    (pa.string(), ' a,"b"\\', '" a,""b""\\"', r'" a,\"b\"\\"'),
    (pa.string(), "é\x1b\x7f", "é\x1b\x7f", r'"é\u001b\u007f"'),
    (pa.binary(), b"\x00\xff", "00ff", '"00ff"'),
    (pa.binary(), b"", '""', '""'),
    (pa.binary(2), b"ab", "6162", '"6162"'),
    (pa.date32(), 2**31 - 1, "5881580-07-11", '"5881580-07-11"'),
    (pa.date32(), -719_529, "-0001-12-31", '"-0001-12-31"'),
    (pa.time64("us"), 3_723_000_400, "01:02:03.000400", '"01:02:03.000400"'),
    (pa.timestamp("ns"), -1, "1969-12-31T23:59:59.999999999", '"1969-12-31T23:59:59.999999999"'),
    (pa.timestamp("ms", "UTC"), 1500, "1970-01-01T00:00:01.500Z", '"1970-01-01T00:00:01.500Z"'),
    (pa.list_(pa.float64()), [None, NAN], '"[null,""NaN""]"', '[null,"NaN"]'),
    (pa.map_(pa.int32(), pa.bool_()), [(1, None)], '"{""1"":null}"', '{"1":null}'),
    (pa.struct([("a", pa.list_(pa.int8()))]), {"a": []}, '"{""a"":[]}"', '{"a":[]}'),
]


def save(**columns):
    pq.write_table(pa.table(columns), "t.parquet")
    return "t.parquet"


def test_every_type_has_one_exact_spelling():
    table = save(
        **{
            f"c{i}": pa.array([value, None], kind)
            for i, (kind, value, _, _) in enumerate(SPELLINGS)
        }
    )
    assert run("scan", table).decode().split("\n")[1:] == [
        ",".join(spelling[2] for spelling in SPELLINGS),
        "," * (len(SPELLINGS) - 1),
        "",
    ]
    values, nulls = run("scan", table, "--output", "jsonl").decode().splitlines()
    assert values == "{" + ",".join(f'"c{i}":{s[3]}' for i, s in enumerate(SPELLINGS)) + "}"
    assert set(json.loads(nulls).values()) == {None}


def random_rows(count):
    rng = random.Random(5)
    words = ["", " ", "NA", "NULL", "null", '"', ",", ";", "\n", "\r\n", "é", "=", "a", "\\", "😀"]

    def text():
        return "".join(rng.choices(words, k=rng.randrange(4)))

    def number(code):
        return struct.unpack(code, rng.randbytes(struct.calcsize(code)))[0]

    def column(kind, make):
        return pa.array([None if rng.random() < 0.1 else make() for _ in range(count)], kind)

    return {
        "id": pa.array(range(count)),
        "flag": column(pa.bool_(), lambda: rng.random() < 0.5),
        "whole": column(pa.int64(), lambda: number("q")),
        "single": column(pa.float32(), lambda: number("f")),
        "real": column(pa.float64(), lambda: rng.choice([number("d"), rng.random(), 1.234, INF])),
        "money": column(pa.decimal128(38, 3), lambda: D(f"{number('q') * number('i')}e-3")),
        "text": column(pa.string(), text),
        "day": column(pa.date32(), lambda: number("i") // rng.choice([2, 10_000])),
        "time": column(pa.timestamp("us"), lambda: number("q") // rng.choice([2, 100])),
        "bytes": column(pa.binary(), lambda: rng.randbytes(rng.randrange(3))),
        "list": column(pa.list_(pa.string()), lambda: [text(), None][: rng.randrange(3)]),
        "map": column(pa.map_(pa.int32(), pa.string()), lambda: [(number("i"), text())]),
        "pair": column(
            pa.struct([("a b", pa.date32()), ("c", pa.string())]),
            lambda: {"a b": number("h"), "c": rng.choice([None, text()])},
        ),
    }


def differences(connection, left, right):
    query = f"(FROM {left} EXCEPT ALL FROM {right}) UNION ALL (FROM {right} EXCEPT ALL FROM {left})"
    return connection.sql(f"SELECT count(*) FROM ({query})").fetchall()[0][0]


@pytest.mark.parametrize("output", ["csv", "jsonl"])
def test_write_reads_back_what_scan_printed(output):
    run("create", "copy", "--like", save(**random_rows(3000)), "--key", "id")
    run("write", "copy", "-", stdin=run("scan", "t.parquet", "--output", output))
    connection = duck()
    connection.register("copied", table_of("scan", "copy"))
    connection.register("original", pq.read_table("t.parquet"))
    assert differences(connection, "copied", "original") == 0


def test_duckdb_reads_the_csv_to_the_same_values():
    rows = random_rows(3000)
    save(
        **{name: rows[name] for name in ("id", "flag", "whole", "single", "real", "money", "text")}
    )
    run("scan", "t.parquet", "--to", "t.csv")
    connection = duck()
    types = {row[0]: row[1] for row in connection.sql("DESCRIBE FROM 't.parquet'").fetchall()}
    options = f"header=true, allow_quoted_nulls=false, auto_detect=false, columns={types}"
    text = f"read_csv('t.csv', {options})"
    assert differences(connection, text, "'t.parquet'") == 0


def test_dates_agree_with_python_over_its_whole_range():
    days = [datetime.date.fromordinal(n) for n in range(1, 3_652_060, 97)]
    assert run("scan", save(day=days)).decode().split()[1:] == [day.isoformat() for day in days]


@pytest.mark.parametrize("strings", ["view", "dictionary"])
def test_other_layouts_of_text_print_the_same(strings):
    table = save(text=["a", None, "", "longer than twelve bytes", "a"], id=range(5))
    assert run("scan", table, "-o", f"strings={strings}") == run("scan", table)


def test_rows_without_columns_are_still_rows():
    assert json_lines(run("scan", save(id=[1, 2]), "--columns", "", "--output", "jsonl")) == [
        {},
        {},
    ]


def test_text_that_is_not_utf8_is_an_error():
    table = save(text=pa.array([b"caf\xe9"]).view(pa.string()))
    assert "'text'" in fail("scan", table, "--output", "jsonl", status="CORRUPT")


def test_formulas_are_escaped_on_request_and_numbers_never():
    texts = ["=1+1", "+a", "-a", "@a", "\tx", " =a", "a=b"]
    table = save(**{"=name": texts, "number": [-1] * len(texts)})
    rows = list(csv.reader(io.StringIO(run("scan", table, "--escape-formulas").decode())))
    assert rows[0] == ["'=name", "number"]
    assert rows[1:] == [["'" + text, "-1"] for text in texts[:-1]] + [["a=b", "-1"]]
    assert b"'" not in run("scan", table)


def test_a_terminal_gets_an_aligned_table():
    table = save(name=["漢字", "a\nb", None], count=[5, 1200, None])
    assert on_terminal("scan", table) == (
        0,
        "name  count\n----  -----\n漢字      5\na\\nb   1200\nNULL   NULL\n(3 rows)\n",
    )


@pytest.mark.parametrize(
    "command", ["scan", "scan --output csv", "scan --output jsonl", "describe"]
)
def test_control_characters_never_reach_a_terminal(command):
    nasty = "\x1b]0;x\x07\x9b\x7f\u202e\r"
    code, shown = on_terminal(*command.split(), save(**{nasty: [nasty], "list": [[nasty]]}))
    assert code == 0 and "]0;x" in shown
    assert shown.replace("\n", "").isprintable()


def test_binary_output_is_refused_on_a_terminal():
    assert on_terminal("scan", save(id=[1]), "--output", "arrow") == (2, "")
