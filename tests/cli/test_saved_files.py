"""However a file was saved, `create --like` and `write` make the same table of it."""

import csv
import datetime
import gzip
import io
import json
import random

import pytest
from command import call, create, fail, report, rows_of, run, save, types_like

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
    "utf32-unmarked": CLEAN.encode("utf-32-le"),
    "utf32-unmarked-big": CLEAN.encode("utf-32-be"),
    "semicolons": delimited(";"),
    "tabs": delimited("\t"),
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
    "sep-line-colon": '"SEP=:"\r\n' + delimited(":"),
    "loose-header": CLEAN.replace("id,zip,name,price,day", " ID , Zip,NAME ,Price,Day"),
    "padded": delimited(", "),
    "trailing-delimiter": ended(",\n"),
    "na": CLEAN.replace('",,', '",NA,').replace("25,\n", "25,NULL\n"),
    "day-first": dated("4.3.2026", "25.12.2026"),
    "month-first": dated("03/04/2026", "12/25/2026"),
    "points-after-all": dated("2026. 03. 04.", "2026.12.25."),
    "east-asian": dated("2026年3月4日", "2026년 12월 25일"),
    "dos-end": ended("\r\n") + "\x1a",
    "month-names": dated('"March 4th, 2026"', "25-Dec-2026"),
}


@pytest.mark.parametrize("way", SAVED)
def test_however_it_was_saved_it_gives_the_same_table(way):
    assert types_like(SAVED[way]) == ["int64", "string", "string", "double", "date"]
    run("write", "t", "data.csv")
    assert rows_of("t") == ROWS


DATES = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%Y", "%d %b %Y", "%B %d, %Y"]
# The mark between thousands, and the decimal mark.
NUMBERS = [("", "."), (",", "."), ("", ","), (".", ","), ("\xa0", ","), ("'", ".")]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
NAMES = ["id", "zip", "item_name", "price", "day", "serial"]


def random_rows(rng):
    texts = ["Zoë", "a,b", "c;d", "e\tf", 'the "best"', "two\nlines", "5 €", "x|y"]
    rows = [
        (
            number,
            f"{rng.randrange(10_000):05}",
            rng.choice(texts),
            rng.choice([None, rng.randrange(-(10**9), 10**9) / 100]),
            rng.choice([None, datetime.date(2026, rng.randint(1, 12), rng.randint(1, 12))]),
            rng.randrange(10**19, 10**20),
        )
        for number in range(150)
    ]
    # Only the last row shows the order of day and month, and that a name may be missing.
    return [*rows, (150, "00001", None, 0.25, datetime.date(2026, 1, 31), 1)]


def saved_somehow(rng, rows):
    delimiter, ending = rng.choice(",;\t|"), rng.choice(["\n", "\r\n", "\r"])
    dates, marks, null = rng.choice(DATES), rng.choice(NUMBERS), rng.choice(["", "NA", "NULL"])
    heading = rng.choice([str, str.upper, lambda name: f" {name.replace('_', ' ').title()} "])

    def spelled(value):
        if isinstance(value, float):
            return f"{value:,.2f}".translate(dict(zip(b",.", marks, strict=True)))
        if isinstance(value, datetime.date):
            return value.strftime(dates)
        return null if value is None else value

    records = rng.choice([[], [["Stock, by id"], []], [["Stock"] + [""] * 5]])
    records.append([heading(name) for name in NAMES])
    for row in rows:
        records.append([spelled(value) for value in row])
        if rng.random() < 0.02:
            records.append(rng.choice([[], [""] * 6]))
    text = io.StringIO(newline="")
    if rng.random() < 0.2:
        text.write(f"sep={delimiter}{ending}")
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=delimiter, lineterminator="\r\n", quoting=quoting).writerows(records)
    return text.getvalue().replace("\r\n", ending).encode(rng.choice(ENCODINGS))


@pytest.mark.parametrize("seed", range(40))
def test_ways_of_saving_combine(seed):
    rng = random.Random(seed)
    rows = random_rows(rng)
    types = types_like(saved_somehow(rng, rows))
    assert types == ["int64", "string", "string", "double", "date", "decimal(38,0)"]
    run("write", "t", "data.csv")
    assert rows_of("t") == rows


def test_headings_match_in_any_alphabet():
    create("t", {"id": "int64", "цена_нетто": "int64", "ποσός": "int64", "łódź": "int64"})
    run("write", "t", save("ID,ЦЕНА\xa0НЕТТО,ΠΟΣΌΣ,ŁÓDŹ\n1,2,3,4\n"))
    assert rows_of("t") == [(1, 2, 3, 4)]


def test_a_value_that_is_a_columns_name_does_not_make_its_row_the_header():
    save(",id,state\n0,1,AK\n\n1,2,ID\n2,3,WY\n")
    run("create", "t", "--like", "data.csv", "--key", "id", "--ignore-unknown")
    run("write", "t", "data.csv", "--ignore-unknown")
    assert rows_of("t") == [(1, "AK"), (2, "ID"), (3, "WY")]


def test_a_separator_line_needs_no_header_below_it():
    create("t", {"id": "int64", "v": "double"})
    assert call("write", "t", save("sep=;\n1;2,5\n"), "--header", "id,v").stderr == b""
    assert rows_of("t") == [(1, 2.5)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_specs_filters_and_tokens_may_be_saved_in_those_ways_too(encoding, ending):
    def saved(text, name):
        return save(text.replace("\n", ending).encode(encoding), name)

    spec = {
        "columns": [{"name": "é", "type": "string"}],
        "primary_key": ["é"],
        "hash": [{"columns": ["é"], "buckets": 2}],
    }
    report("create", "t", "--spec", saved(json.dumps(spec, indent=1, ensure_ascii=False), "spec"))
    run("write", "t", save("é\nZoë\nAl\n"))
    assert rows_of("t", "--where", "@" + saved("\"é\" =\n'Zoë'\n", "filter")) == [("Zoë",)]
    assert run("read", saved(run("plan", "t").decode(), "tokens"), "--output", "count") == b"2\n"


def test_a_filter_in_a_narrow_encoding_is_refused():
    create("t", {"id": "string"})
    save("TRUE AND\nid <> 'Zoë'".encode("cp1252"), "filter")
    assert "filter, line 2: the text is not UTF-8" in fail("delete", "t", "--where", "@filter")
