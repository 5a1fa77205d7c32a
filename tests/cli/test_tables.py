import json
import shutil

import pytest
from command import call, create, fail, json_lines, report, rows_of, run, table_of, write

COLUMNS = {"id": "int64", "a": "string", "b": "int32"}


@pytest.fixture
def table():
    write(create("t", COLUMNS), "id,a,b\n1,x,10\n2,y,20\n")
    return "t"


@pytest.mark.parametrize(
    ("mode", "data", "expected"),
    [
        ("insert", "id,a\n3,z", [(1, "x", 10), (2, "y", 20), (3, "z", None)]),
        ("upsert", "id,a\n2,w\n3,z", [(1, "x", 10), (2, "w", 20), (3, "z", None)]),
        ("update", "b,id\n,1", [(1, "x", None), (2, "y", 20)]),
        ("delete", "id\n1", [(2, "y", 20)]),
        ("overwrite", "id,b\n2,5", [(2, None, 5)]),
        (
            "upsert",
            '{"id":1,"a":null}\n{"id":2,"b":5}\n{"id":1,"b":6}',
            [(1, None, 6), (2, "y", 5)],
        ),
    ],
)
def test_each_mode_changes_what_it_should(table, mode, data, expected):
    write(table, data, "--mode", mode)
    assert rows_of(table) == expected


def test_a_repeated_epoch_changes_nothing(table):
    flags = ["--writer-id", "nightly", "--epoch", 7]
    first, second = (write(table, "id\n3\n", *flags) for _ in range(2))
    assert (first["repeated"], first["rows_inserted"], second["repeated"]) == (False, 1, True)
    assert len(rows_of(table)) == 3


def test_a_duplicate_key_fails_the_whole_write(table):
    result = call("write", table, "-", stdin=b"id\n5\n\n\n2\n")
    assert result.returncode == 1 and b"ALREADY_EXISTS" in result.stderr
    assert len(rows_of(table)) == 2


def test_a_repeated_key_is_named_by_both_its_lines(table):
    message = fail("write", table, "-", stdin=b"id\n5\n6\n\n5\n", status="ALREADY_EXISTS")
    assert "line 2 and standard input, line 5" in message


def test_a_row_in_a_gap_is_named_by_its_line():
    create("t", COLUMNS, range={"columns": ["id"], "bounds": [{"lower": [0], "upper": [10]}]})
    assert "standard input, line 5" in fail("write", "t", "-", stdin=b"id\n5\n\n\n12\n")


def test_create_refuses_a_bad_spec_and_an_existing_table(table):
    fail("create", "u", "--spec", "-", stdin=b'{"columns": [')
    fail("create", table, "--like", "-", "--key", "id", stdin=b"id\n1\n", status="ALREADY_EXISTS")


def test_a_table_of_files_cannot_be_changed(sales):
    fail("write", sales, "-", stdin=b"id\n1\n", status="UNSUPPORTED")
    fail("delete", sales, "--where", "id = 1", status="UNSUPPORTED")


def test_delete_leaves_the_old_snapshot_readable(table):
    before = report("describe", table)["snapshot"]
    assert report("delete", table, "--where", "b > 15")["rows_deleted"] == 1
    assert rows_of(table) == [(1, "x", 10)]
    assert len(rows_of(table, "--snapshot", before)) == 2
    assert report("describe", table, "--snapshot", before)["snapshot"] == before
    assert report("history", table)["snapshots"][-1]["rows_deleted"] == 1


def test_key_bounds_are_json_arrays(table):
    assert rows_of(table, "--lower-key", "[1]", "--upper-key", "[2]") == [(1, "x", 10)]


def test_alter_changes_columns(table):
    run("alter", table, "add-column", 'say "c"', "decimal(9,2)")
    run("alter", table, "rename-column", "a", "z")
    run("alter", table, "drop-column", "b")
    assert table_of("scan", table).column_names == ["id", "z", 'say "c"']


def test_alter_changes_ranges():
    create("t", COLUMNS, range={"columns": ["id"], "bounds": [{"lower": [0], "upper": [10]}]})
    run("alter", "t", "add-range", '{"lower": [10], "upper": [20]}')
    write("t", "id\n5\n15\n")
    run("alter", "t", "drop-range", "@-", stdin=b'{"lower": [0], "upper": [10]}')
    assert rows_of("t", "--columns", "id") == [(15,)]
    assert "not JSON" in fail("alter", "t", "add-range", '{"lower": [30]}, "name": "x"')


@pytest.mark.parametrize("snapshot", [[], ["--snapshot", "latest"]])
def test_a_token_outlives_the_split_of_its_tablet(sales, sales_rows, snapshot):
    run("create", "t", "--like", sales, "--key", "id")
    run("write", "t", sales)
    token = run("plan", "t", "--fault-tolerant", *snapshot)
    (tablet,) = report("describe", "t")["tablets"]
    run("alter", "t", "split-tablet", tablet["id"])
    run("compact", "t")
    assert len(token.split()) == 1 and len(run("plan", "t").split()) == 2
    assert table_of("read", stdin=token).to_pydict() == sales_rows.to_pydict()


def test_a_hold_stops_expiry_until_it_is_released(table):
    token = run("plan", table)
    assert report("hold", table, "audit", "--lifetime", "1h")["name"] == "audit"
    write(table, "id\n9\n", "--mode", "overwrite")
    run("expire", table, "--older-than", "0s")
    assert b"audit" in run("history", table)
    assert table_of("read", stdin=token)["id"].to_pylist() == [1, 2]
    run("hold", table, "audit", "--release")
    run("expire", table, "--older-than", "0s")
    fail("read", stdin=token, status="EXPIRED")


def test_replicas_are_repaired_and_follow_their_nodes(tmp_path):
    nodes = [{"host": h, "location": f"/{h}", "uri": str(tmp_path / h)} for h in ("w1", "w2", "w3")]
    write(create("t", COLUMNS, nodes=nodes[:2], replicas=2), "id\n1\n")
    shutil.rmtree("w1")
    run("repair", "t")
    shutil.rmtree("w2")
    assert rows_of("t", "--columns", "id") == [(1,)]
    run("alter", "t", "add-node", json.dumps(nodes[2]))
    run("alter", "t", "remove-node", "w2")
    (token,) = json_lines(run("inspect", stdin=run("plan", "t")))
    assert {replica["host"] for replica in token["replicas"]} == {"w1", "w3"}


def test_drop_removes_the_replicas_too_and_spares_a_table_of_files(tmp_path, sales):
    write(create("t", COLUMNS, nodes=[{"host": "w1", "uri": str(tmp_path / "w1")}]), "id\n1\n")
    assert list(tmp_path.glob("w1/**/*.parquet"))
    assert report("drop", "t", "--yes") == {"dropped": "t"}
    assert not list(tmp_path.glob("**/*.parquet"))
    fail("describe", "t", status="NOT_FOUND")
    fail("drop", sales, "--yes", status="UNSUPPORTED")
