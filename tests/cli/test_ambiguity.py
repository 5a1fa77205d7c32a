"""A value with two readings is settled by the file or by a flag, and never guessed."""

import datetime

import pytest
from command import create, fail, rows_of, run, save, write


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
    "rows",
    [
        "id\tv\n1\t1.234\n",
        "id|v\n1|1.234\n",
        "id,v\n1,1.234\n2,500\n3,2.000\n",
        "id;v\n1;1.234\n2;0.5\n3;0,5\n",
        "id;v\n" + "".join(f"{i};7\n" for i in range(2, 20_000)) + "1;1.234\n",
    ],
    ids=["tabs", "bars", "among whole numbers", "both marks", "last of many"],
)
def test_a_point_that_may_part_thousands_stops_both_commands(rows):
    like = ("create", "t", "--like", save(rows), "--key", "id")
    assert "'1.234' is ambiguous" in fail(*like)
    run(*like, "--decimal", "comma")
    assert "--decimal comma" in fail(
        "write", create("u", {"id": "int64", "v": "double"}), "data.csv"
    )
    run("write", "u", "data.csv", "--decimal", "comma", "--rejects", "bad.csv")
    assert rows_of("u")[0] == (1, 1234)


@pytest.mark.parametrize("rows", ["id,v\n1,1.234\n2,500\n", "id\tv\n1\t1.234\n2\t0.125\n"])
def test_an_ordinary_fraction_raises_no_question(rows):
    write(create("t", {"id": "int64", "v": "double"}), rows)
    assert rows_of("t")[0] == (1, 1.234)


def test_only_a_date_that_is_spelled_alike_settles_the_order():
    create("t", {"id": "int64", "a": "date", "b": "date"})
    assert "--date-order" in fail("write", "t", save("id,a,b\n1,24.03.2026,03/04/2026\n"))
    write("t", "id,a,b\n1,24/03/2026,03/04/2026\n")
    assert rows_of("t") == [(1, datetime.date(2026, 3, 24), datetime.date(2026, 4, 3))]
