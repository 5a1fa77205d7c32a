"""The types that `create --like` picks."""

from pathlib import Path

import pytest
from command import call, create, fail, report, rows_of, run, save, types_like


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        ("1|-2|NA", "int64"),
        ("1|007", "string"),
        ("+4930123|+4930124", "string"),
        ("12E3|45E6", "string"),
        ("12345|12E3", "string"),
        ("12345|1e+05", "double"),
        ("0.5|12E3", "double"),
        ("192.168.100.200|10.100.200.123", "string"),
        ("192.168.100.200|1.234.567.890", "int64"),
        ("1|" + "9" * 39, "string"),
        ("1|2.5|NaN", "double"),
        ("1|12345678901234567890", "decimal(38,0)"),
        ("0.5|9007199254740993", "decimal(38,1)"),
        ("0.5|9007199254740993.0", "decimal(38,1)"),
        ("0.5|99999999999999.99", "decimal(38,2)"),
        ("0.5|9007199254740992.0|0.10000000000000001", "double"),
        ("TRUE|false", "bool"),
        ("2026-01-01|2026-01-01 10:00", "timestamp_ntz"),
        ("2026-01-01T10:00:00+01:00", "timestamp"),
        ("2026-02-30", "string"),
        ("1.2.10|1.10.11", "string"),
        ("|", "string"),
        ("1|" * 5000 + "x", "string"),
        ("1|" * 5000 + "01", "string"),
        ("1|" * 5000 + "0.5", "double"),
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
    save(
        run(
            "create",
            "t",
            "--like",
            save("id,zip,name,price\n1,00123,Al,2.5\n"),
            *flags,
            "--dry-run",
        ),
        "spec.json",
    )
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


def test_a_json_number_is_never_a_code():
    assert types_like('{"id": 1, "v": 12E3}\n', name="data.jsonl") == ["int64", "double"]


def test_each_key_flag_adds_to_the_key():
    table = report("create", "t", "--like", save("a,b\n1,2\n"), "--key", "a", "--key", "b")
    assert table["primary_key"] == ["a", "b"]
