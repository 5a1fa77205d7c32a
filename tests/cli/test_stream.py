import os
import signal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from command import TIMEOUT, call, create, fail, run, started, wait_until, write

ONCE = ["--state", "state", "--once"]


def land(number, folder="landing"):
    os.makedirs(folder, exist_ok=True)
    pq.write_table(pa.table({"id": [number]}), "new")
    os.rename("new", f"{folder}/{number}.parquet")


def test_each_file_comes_once():
    land(1)
    land(2)
    assert sorted(run("stream", "landing", *ONCE, "--max-files", 1).split()) == [b"1", b"2", b"id"]
    assert run("stream", "landing", *ONCE) == b"id\n"
    land(0)
    assert run("stream", "landing", *ONCE) == b"id\n0\n"


def test_with_listed_columns_it_starts_on_an_empty_folder():
    os.mkdir("landing")
    options = ["-o", "schema=id:int64,note:string", "-o", "settle_time=1h"]
    assert "schema=" in fail("stream", "landing", *ONCE, status="NOT_FOUND")
    assert run("stream", "landing", *ONCE, *options) == b"id,note\n"
    land(7)
    assert run("stream", "landing", *ONCE, *options) == b"id,note\n7,\n"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_it_polls_until_a_signal_and_stops_cleanly(number):
    land(1)
    follow = ["stream", "landing", "--state", "state", "--poll", "10ms", "--output", "jsonl"]
    with started(*follow, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        assert process.stdout.readline() == b'{"id":1}\n'
        land(2)
        assert process.stdout.readline() == b'{"id":2}\n'
        process.send_signal(number)
        assert (process.wait(TIMEOUT), process.stdout.read()) == (0, b"")
    assert run("stream", "landing", *ONCE) == b"id\n"


def test_rows_that_were_not_written_out_come_again():
    land(1)
    fail("stream", "landing", *ONCE, "--to", "/dev/full", status="IO")
    assert run("stream", "landing", *ONCE) == b"id\n1\n"


def test_a_single_file_is_committed_only_when_it_is_published():
    land(1)
    with started("stream", "landing", "--state", "state", "--to", "out.csv"):
        wait_until(Path("state/offset").exists)
    assert not Path("out.csv").exists()
    run("stream", "landing", *ONCE, "--to", "out.csv")
    assert Path("out.csv").read_text() == "id\n1\n"
    assert run("stream", "landing", *ONCE) == b"id\n"


def test_a_run_clears_what_a_killed_one_left_but_not_what_a_live_one_writes():
    land(1)
    os.mkdir("out")
    Path("out/.scantoken-notes").touch()

    def temporary_files():
        return set(Path("out").glob(".scantoken-*.tmp"))

    with started("stream", "landing", "--state", "other", "--to", "out/all.csv"):
        wait_until(Path("other/offset").exists)
        live = temporary_files()
        run("stream", "landing", *ONCE, "--to", "out/")
        assert len(live) == 1 and temporary_files() == live
    assert temporary_files() == live
    run("stream", "landing", *ONCE, "--to", "out/")
    assert sorted(os.listdir("out")) == [".scantoken-notes", "batch-0000000001.csv"]


@pytest.mark.parametrize("path", ["landing", "landing/a/b/", "link/out/", "landing/_k=1/"])
def test_a_stream_never_feeds_on_what_it_writes(path):
    land(1)
    os.symlink("landing", "link")
    assert "--state" in fail("stream", "landing/", "--once", "--state", path, code=2)
    assert "--to" in fail("stream", "link", *ONCE, "--to", path, code=2)
    assert os.listdir("landing") == ["1.parquet"]
    hidden = ["--state", "landing/.state", "--to", "landing/_out/", "--output", "parquet"]
    for _ in range(2):
        run("stream", "landing", "--once", *hidden)
    assert os.listdir("landing/_out") == ["batch-0000000001.parquet"]


def test_a_batch_that_was_begun_is_repeated_exactly():
    land(1)
    os.makedirs("out/batch-0000000001.csv")
    assert call("stream", "landing", *ONCE, "--to", "out").returncode == 1
    os.rmdir("out/batch-0000000001.csv")
    land(2)
    run("stream", "landing", *ONCE, "--to", "out")
    assert [path.read_text() for path in sorted(Path("out").iterdir())] == ["id\n1\n", "id\n2\n"]


def test_a_second_consumer_waits_for_the_first():
    land(1)
    with started("stream", "landing", "--state", "state", "--output", "jsonl") as first:
        assert first.stdout.readline() == b'{"id":1}\n'
        with started("stream", "landing", *ONCE) as second:
            assert b"waiting" in second.stderr.readline()
            first.terminate()
            assert (second.stdout.read(), second.wait(TIMEOUT)) == (b"id\n", 0)


def test_a_damaged_state_is_refused():
    land(1)
    run("stream", "landing", *ONCE)
    Path("state/offset").write_text("{")
    assert "state/offset" in fail("stream", "landing", *ONCE)


def test_a_restart_keeps_the_columns_and_the_unread_history_of_a_table():
    write(create("t", {"id": "int64", "name": "string"}), "id,name\n1,Ada\n")
    follow = ["stream", "t", *ONCE, "--columns", "name"]
    assert run(*follow) == b"name,_change,_version\nAda,insert,2\n"
    run("alter", "t", "rename-column", "name", "title")
    write("t", "id,title\n1,Eve\n", "--mode", "upsert")
    run("alter", "t", "drop-column", "title")
    run("expire", "t", "--older-than", "0s")
    assert run(*follow) == b"name,_change,_version\nAda,update_before,4\nEve,update_after,4\n"
    assert "'name' was dropped" in fail(*follow, status="STALE")
