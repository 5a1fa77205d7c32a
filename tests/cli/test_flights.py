"""The nycflights13 tables, as they are published, load to what DuckDB reads in them."""

import os
from pathlib import Path

import pytest
from command import duck, fail, report, run, table_of

FOLDER = Path(os.environ.get("SCANTOKEN_FLIGHTS", "none")).resolve()
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="`./dev test cli` fetches the data")


@pytest.mark.parametrize(
    ("name", "key", "rows", "flags"),
    [
        ("flights", "time_hour,carrier,flight", 336_776, []),
        ("weather", "origin,time_hour", 26_115, []),
        ("planes", "tailnum", 3322, []),
        ("airports", "faa", 1458, ["--null", "NA"]),
    ],
)
def test_every_value_and_type_is_duckdbs(name, key, rows, flags):
    path = FOLDER / f"{name}.csv"
    run("create", "t", "--like", path, "--key", key, "--hash", f"{key}:4")
    if flags:
        # Its only missing values are in a text column, so nothing in it says what NA is.
        assert "--null 'NA'" in fail("write", "t", path)
    assert report("write", "t", path, *flags)["rows_inserted"] == rows

    database = duck()
    database.register("ours", table_of("scan", "t"))
    database.execute(
        f"CREATE TABLE theirs AS FROM read_csv('{path}', nullstr='NA', sample_size=-1)"
    )
    ours, theirs = database.table("ours"), database.table("theirs")
    assert (ours.columns, ours.types) == (theirs.columns, theirs.types)
    assert len(ours) == len(theirs) == rows
    assert database.sql("SELECT count(*) FROM (FROM theirs EXCEPT FROM ours)").fetchall() == [(0,)]
