"""Every language reads what each release stored. Mend the product, never the files."""

import itertools
import json
import shutil

import library
import pyarrow as pa
import pytest
from golden import HISTORY
from library import Handle, bytes_from, options
from samples import assert_same


def by_id(rows):
    """By slices, since pyarrow cannot sort rows that have views."""
    order = sorted(range(len(rows)), key=rows["id"].to_pylist().__getitem__)
    return pa.concat_tables(rows.slice(index, 1) for index in order)


def head(driver):
    return by_id(driver.read(driver.plan(HISTORY))[0])


def test_tokens_give_the_same_rows_in_the_same_order(golden, each_driver):
    # Tokens of one schema share a process, since starting one takes far longer than reading.
    groups = {}
    for name in golden.tokens:
        groups.setdefault(str(golden.rows(name).schema), []).append(name)
    for names in groups.values():
        rows, _ = each_driver.read([token for name in names for token in golden.tokens[name]])
        assert_same(rows, pa.concat_tables(map(golden.rows, names)))


def test_offsets_give_the_same_rows(golden, each_driver):
    for name, stream in golden.streams.items():
        state = [f"state_dir={stream['state_dir']}"] if "state_dir" in stream else []
        for number, offsets in enumerate(itertools.pairwise(stream["offsets"])):
            rows, _ = each_driver.read(each_driver.run("step", stream["table"], *offsets, *state))
            expected = golden.rows(f"{name}-{number}")
            assert rows.schema == expected.schema
            assert sorted(map(repr, rows.to_pylist())) == sorted(map(repr, expected.to_pylist()))


def test_the_table_reads_and_its_stages_commit_once(golden, each_driver):
    def commit(*names):
        paths = (golden.folder / f"{name}.stage" for name in names)
        return tuple(map(int, each_driver.run("commit", HISTORY, *paths)[0].split()))

    assert commit("committed")[1] == 1
    assert_same(head(each_driver), golden.rows("before-stages"))
    version, repeated = commit("upsert", "delete")
    assert repeated == 0
    assert commit("upsert", "delete") == (version, 1)
    assert_same(head(each_driver), golden.rows("after-stages"))


def test_tokens_can_still_be_split_narrowed_and_resumed(golden):
    everything = library.parse_filter("id > -1000")
    for name, texts in golden.tokens.items():
        tokens = [Handle("token", "token_parse_text", text) for text in texts]
        expected = golden.rows(name)
        parts = [part for token in tokens for part in library.split(golden.client, token, 2)]
        assert_same(by_id(golden.read(parts)), by_id(expected))
        narrowed = [
            Handle("token", "token_narrow", golden.client, t, everything, None) for t in tokens
        ]
        assert_same(golden.read(t for t in narrowed if t._as_parameter_), expected)
        if len(tokens) == 1 and len(expected) > 1 and library.lib.stk_token_can_resume(tokens[0]):
            scanner = library.open_scanner(golden.client, tokens[0])
            library.drain(scanner, 1)
            rest = Handle("token", "scanner_checkpoint", scanner)
            assert_same(golden.read([rest]), expected.slice(1))


def test_stored_keys_are_found_where_they_were_put(golden):
    """A change to the encoding or hashing of keys would look for them in other tablets."""
    table = library.open_table(golden.client, HISTORY)
    rows = golden.rows("before-stages")
    commit = library.commit(table, library.stage(table, rows.to_batches(), mode="update"))
    assert library.lib.stk_commit_rows_updated(commit) == len(rows)
    assert_same(by_id(golden.read(library.plan(table))), rows)
    for index, number in enumerate(rows["id"].to_pylist()):
        assert_same(golden.read(library.plan(table, f"id = {number}")), rows.slice(index, 1))


def test_a_stored_epoch_still_counts(golden):
    table = library.open_table(golden.client, HISTORY)
    stage = (golden.folder / "upsert.stage").read_bytes()
    for epoch, repeated in [(5, 1), (6, 0)]:
        commit = library.commit(table, stage, writer_id="loader", epoch=epoch)
        assert library.lib.stk_commit_was_repeated(commit) == repeated


@pytest.mark.parametrize("lost_node", ["n1", "n2", "n3"])
def test_upkeep_keeps_the_rows_the_held_history_and_the_stages(golden, lost_node):
    shutil.rmtree(golden.data / lost_node)
    (golden.data / lost_node).mkdir()
    table = library.open_table(golden.client, HISTORY)
    assert json.loads(bytes_from("table_repair", table, None, None))["replicas_repaired"] > 0
    assert json.loads(bytes_from("table_compact", table, None, None))["tablets_compacted"] > 0
    bytes_from("table_expire", table, options(older_than="0s"), None)

    pinned = [Handle("token", "token_parse_text", text) for text in golden.tokens["pinned"]]
    assert_same(golden.read(pinned), golden.rows("pinned"))
    library.commit(
        table, *[(golden.folder / f"{n}.stage").read_bytes() for n in ("upsert", "delete")]
    )
    assert_same(by_id(golden.read(library.plan(table))), golden.rows("after-stages"))


def test_the_command_goes_on_from_its_stored_state(golden):
    def follow(name, *flags):
        state = golden.data / f"{name}-command"
        flags = ["--state", state, "--once", "--output", "jsonl", *flags]
        return list(
            map(json.loads, golden.command("stream", f"/golden/{name}", *flags).splitlines())
        )

    assert follow("folder") == []
    last = golden.data / "folder/day=2026-01-03/kind=c/0.parquet"
    shutil.copy(last, last.with_name("1.parquet"))
    assert [row["id"] for row in follow("folder")] == [3, 4]

    changes = golden.rows("changes")
    later = [row for row in changes.to_pylist() if row["_version"] > 2]
    found = follow("history", "--no-hold", "--columns", ",".join(changes.column_names[:-2]))
    fields = ("id", "value", "_change", "_version")
    assert sorted(repr([row[f] for f in fields]) for row in found) == sorted(
        repr([row[f] for f in fields]) for row in later
    )
