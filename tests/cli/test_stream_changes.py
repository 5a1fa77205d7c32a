import shutil

from command import create, fail, json_lines, report, run, write

ONCE = ["--state", "state", "--once"]


def changes(*flags):
    rows = json_lines(run("stream", "t", *ONCE, "--output", "jsonl", *flags))
    return [(row["_change"], row["id"], row["v"]) for row in rows]


def test_rows_come_first_and_then_changes():
    write(create("t", {"id": "int64", "v": "string"}), "id,v\n1,a\n2,b\n")
    assert changes("--max-rows", 1) == [("insert", 1, "a"), ("insert", 2, "b")]
    write("t", "id,v\n1,c\n", "--mode", "upsert")
    run("delete", "t", "--where", "id = 2")
    run("expire", "t", "--older-than", "0s")
    assert changes() == [("update_before", 1, "a"), ("update_after", 1, "c"), ("delete", 2, "b")]
    assert changes() == []
    (hold,) = report("history", "t")["holds"]
    assert hold["name"].startswith("stream-state-")


def test_history_that_is_gone_is_never_skipped():
    write(create("t", {"id": "int64", "v": "string"}), "id,v\n1,a\n")
    assert changes("--no-hold", "--start", "latest") == []
    write("t", "id\n2\n")
    write("t", "id\n3\n")
    run("expire", "t", "--older-than", "0s")
    fail("stream", "t", *ONCE, "--no-hold", status="EXPIRED")


def test_the_state_of_another_table_is_refused():
    write(create("t", {"id": "int64", "v": "string"}), "id,v\n1,a\n")
    assert len(changes()) == 1
    shutil.rmtree("t")
    create("t", {"id": "int64", "v": "string"})
    assert "state/offset" in fail("stream", "t", *ONCE)
