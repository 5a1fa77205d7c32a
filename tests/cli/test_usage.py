import os
import pty
import re
import subprocess

import pytest
from command import ROOT, TIMEOUT, call, fail, read_terminal, run, started, table_of
from surface import surface

COMMANDS = (
    "plan read scan stream inspect split narrow explain describe history create write delete "
    "alter hold compact repair expire drop"
).split()


def test_help_lists_every_command():
    listed = re.findall(r"^  ([a-z]+)  ", run("--help").decode(), re.MULTILINE)
    assert listed == COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_an_example_and_a_version(command):
    assert f"  scantoken {command} " in run(command, "--help").decode().replace("| ", "  ")
    assert re.fullmatch(rb"scantoken \d+\.\d+\.\d+\n", run(command, "--version"))


def test_no_released_flag_or_json_key_is_gone():
    released = set((ROOT / "compat/command.txt").read_text().splitlines())
    assert "plan --where VALUE" in released
    assert released - surface() == set()


def test_the_manual_names_only_flags_that_exist():
    helps = "".join(run(command, "--help").decode() for command in COMMANDS)
    manual = "".join(
        (ROOT / "docs" / page).read_text() for page in ("command.md", "loading-data.md")
    )
    flag = r"--[a-z][a-z-]+"
    assert set(re.findall(flag, manual)) - set(re.findall(flag, helps)) == set()


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("", "name a command"),
        ("scna t", "scna"),
        ("scan", "TABLE"),
        ("scan t u", "u"),
        ("scan t --colums a", "--colums"),
        ("scan t --output xml", "'xml' is not one of"),
        ("scan t --threads 0", "--threads"),
        ("scan t --limit -1", "--limit"),
        ("scan t -o csv", "KEY=VALUE"),
        ("scan t --output jsonl --escape-formulas", "csv"),
        ("read --max-rows many", "--max-rows"),
        ("read --to a --checkpoint ./a", "a file of its own"),
        ("split", "--parts"),
        ("split --parts 0", "--parts"),
        ("narrow", "--where"),
        ("stream t", "--state"),
        ("stream t --state s --poll soon", "--poll"),
        ("create t", "--spec"),
        ("create t --like a.csv", "--key"),
        ("create t --spec s --key a", "--like"),
        ("write t", "DATA"),
        ("write t a.csv --mode append", "append"),
        ("write t a.csv --epoch 1", "--writer-id"),
        ("delete t", "--where"),
        ("alter t paint", "add-column"),
        ("alter t add-column c", "NAME TYPE"),
        ("hold t --release", "NAME"),
        ("delete t --where TRUE --epoch 1", "--writer-id"),
        ("write t a --format csv", "--input-format"),
        ("drop t", "--yes"),
        ("scan t --to a.orc", "--output"),
        ("scan t --to a.csv.gz", "--output"),
        ("scan t --remap nothing", "--remap"),
    ],
)
def test_wrong_usage_exits_with_2_and_names_the_cause(arguments, named):
    assert named in fail(*arguments.split(), code=2)
    assert os.listdir() == []


@pytest.mark.parametrize(
    "flag", ["--split-size big", "--limit -1", "--threads 0", "--max-token-size 1.5.2"]
)
def test_a_value_that_the_library_refuses_is_wrong_usage_too(sales, flag):
    assert f"{flag.split()[0]}: " in fail("plan", sales, *flag.split(), code=2)


def test_an_option_reaches_the_call_that_takes_it(sales):
    options = ["memory_limit=1GiB", "schema=first", "batch_rows=7", "columns=id", "limit=20"]
    table = table_of("scan", sales, *(word for option in options for word in ("-o", option)))
    assert table.column_names == ["id"]
    assert [len(batch) for batch in table.to_batches()] == [7, 7, 6]


@pytest.mark.parametrize("command", ["scan", "plan", "explain", "describe"])
def test_an_unknown_option_is_refused_by_name(sales, command):
    assert "colour" in fail(command, sales, "-o", "colour=red")


def test_an_empty_value_does_not_swallow_the_next_word(sales):
    assert run("scan", "--columns=", sales, "--limit=1", "--output=jsonl") == b"{}\n"


def test_common_flags_may_come_before_the_command(sales, tmp_path):
    fail("--allow-root", tmp_path, "scan", sales, status="PERMISSION_DENIED")
    assert run("--allow-root", sales, "scan", sales, "--output", "count") == b"120000\n"


def test_failures_name_their_cause(sales):
    assert "nowhere" in fail("scan", "nowhere", status="NOT_FOUND")
    assert "no-filter" in fail("scan", sales, "--where", "@no-filter", status="NOT_FOUND")
    assert "cents" in call("scan", sales, "--columns", "cent", "--output", "count").stderr.decode()
    assert re.search(r"\b6\b", fail("scan", sales, "--where", "id > > 1"))


def test_a_message_holds_no_control_character():
    assert "\x1b" not in fail("read", "a\x1b[2Jb", status="NOT_FOUND")


def test_long_work_shows_progress_on_a_terminal_and_erases_it(sales):
    leader, follower = pty.openpty()
    # Nobody reads the rows until progress has been shown, so the scan is slow on any machine.
    with started("scan", sales, stdout=subprocess.PIPE, stderr=follower) as process:
        os.close(follower)
        shown = b""
        while not re.search(rb"reading: \d+%, [\d,]+ rows", shown):
            shown += os.read(leader, 100)
        process.stdout.read()
        assert (shown.decode() + read_terminal(leader)).endswith("\r\x1b[K")
        assert process.wait(TIMEOUT) == 0
