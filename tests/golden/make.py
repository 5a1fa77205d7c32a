"""Makes a golden set: what this release stores, and the rows that every later one must give for it.

Whatever the library reads is compared with a model before it is kept.
"""

import datetime
import json
import os
import random
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import library
import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet
import samples
from library import Handle, bytes_from, options

# Tokens and offsets name tables by absolute paths, so all go through a remap of this one.
PLACE = "/golden"
CENTURY = "36500d"
ROWS = 60


def shown(rows):
    """Rows in a form that sorts and compares exactly."""
    return list(zip(*map(samples.exact, rows.columns), strict=True))


class GoldenSet:
    def __init__(self, folder):
        self.folder = folder
        self.data = folder / "data"
        self.data.mkdir(parents=True)
        (folder / "rows").mkdir()
        self.remap = f"{PLACE}={self.data}"
        self.client = library.new_client(remap=self.remap)
        self.index = {"tokens": {}, "streams": {}}

    def read(self, tokens):
        return library.read_table(self.client, tokens)

    def keep_rows(self, name, rows):
        settings = pa.ipc.IpcWriteOptions(compression="zstd")
        with pa.ipc.new_stream(
            self.folder / f"rows/{name}.arrows", rows.schema, options=settings
        ) as out:
            out.write_table(rows.combine_chunks())

    def keep_tokens(self, name, tokens, expected):
        rows = self.read(tokens)
        assert sorted(shown(rows)) == sorted(shown(expected.select(rows.column_names))), name
        self.keep_rows(name, rows)
        self.index["tokens"][name] = [bytes_from("token_text", t).decode() for t in tokens]

    def rest_after(self, token, count):
        """The token's checkpoint after that many rows, and the rows that it must give."""
        scanner = library.open_scanner(self.client, token)
        library.drain(scanner, count)
        return [Handle("token", "scanner_checkpoint", scanner)], self.read([token]).slice(count)

    def keep_operations(self, name, table, rows, **settings):
        (token,) = library.plan(table, **settings)
        self.keep_tokens(name, [token], rows)
        parts = library.split(self.client, token, 3)
        self.keep_tokens(f"{name}-split", parts, rows)
        condition = library.parse_filter("id >= 40")
        narrowed = Handle("token", "token_narrow", self.client, token, condition, None)
        self.keep_tokens(f"{name}-narrowed", [narrowed], rows.slice(40))
        self.keep_tokens(f"{name}-checkpoint", *self.rest_after(token, 17))

    def keep_stream(self, name, stream, offsets, expected, **settings):
        steps = [
            library.plan_step(stream, *pair) for pair in zip(offsets, offsets[1:], strict=False)
        ]
        rows = [self.read(tokens) for tokens in steps]
        assert sorted(shown(pa.concat_tables(rows))) == sorted(shown(expected)), name
        for number, step in enumerate(rows):
            self.keep_rows(f"{name}-{number}", step)
        self.index["streams"][name] = {**settings, "offsets": [o.decode() for o in offsets]}
        return steps

    def command(self, *arguments):
        command = [os.environ["SCANTOKEN_BIN"], *map(str, arguments), "--remap", self.remap]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def where(rows, passes):
    return rows.filter([bool(passes(row)) for row in rows.to_pylist()])


def next_offset(stream, start, **limits):
    return bytes_from("stream_next_offset", stream, start, options(**limits), None)


def filters(rows):
    """One for each way that a token stores a test, with the rows that pass."""

    def test(column, passes):
        return rows.filter([bool(passes(value)) for value in rows[column].to_pylist()])

    def known(column, passes):
        return test(column, lambda value: value is not None and passes(value))

    def positive(column):
        return f'"{column}" > 0.001', known(column, lambda value: value > Decimal("0.001"))

    return {
        "in": ("id IN (1, 2, 3, 20, 59)", rows.take([1, 2, 3, 20, 59])),
        "tree": (
            "id < 5 OR (id > 50 AND NOT id = 55)",
            known("id", lambda n: n < 5 or 50 < n != 55),
        ),
        "null": ("int8 IS NULL OR int8 = 0", test("int8", lambda value: not value)),
        "bool": ("bool = TRUE", test("bool", bool)),
        "uint64": ("uint64 > 9223372036854775808", known("uint64", lambda n: n > 2**63)),
        "float": ("double > 0.1 OR double < -1", known("double", lambda x: not -1 <= x <= 0.1)),
        "decimal": positive("decimal(18,2)"),
        "decimal128": positive("decimal(38,2)"),
        "decimal256": positive("decimal256(76, 10)"),
        "date": ("date >= DATE '2026-01-01'", known("date", lambda day: day.year >= 2026)),
        "text": ("string BETWEEN 'a' AND 'né'", known("string", lambda text: "a" <= text <= "né")),
        "binary": ("binary = x'00'", known("binary", lambda data: data == b"\0")),
        "like": ("string LIKE '%n_ m%'", known("string", lambda text: "nd m" in text)),
        "not-like": ("string NOT LIKE 'n%e'", known("string", lambda text: text != "nul\0inside")),
        "field": (
            '"struct<a:int32,b:string>".a = 1',
            known("struct<a:int32,b:string>", lambda pair: pair["a"] == 1),
        ),
    }


def keep_every_type(golden):
    for format, write in [
        ("parquet", pyarrow.parquet.write_table),
        ("orc", pyarrow.orc.write_table),
    ]:
        rows = samples.draw_rows(format, ROWS)
        write(rows, golden.data / f"types.{format}")
        table = library.open_table(golden.client, f"{PLACE}/types.{format}")
        golden.keep_operations(format, table, rows)

    rows = samples.draw_rows("parquet", ROWS)
    table = library.open_table(golden.client, f"{PLACE}/types.parquet")
    for name, (text, passing) in filters(rows).items():
        golden.keep_tokens(f"filter-{name}", library.plan(table, text, columns="id"), passing)
    settings = dict(limit=9, batch_rows=4, batch_bytes=999, max_token_size=9999, query_id="q")
    settings.update(columns="id,uint8,string", strings="view", portable_types="true", workers="a,b")
    golden.keep_tokens("settings", library.plan(table, **settings), rows.slice(0, 9))

    rows = samples.draw_rows("tablets", ROWS)
    spec = {"columns": samples.spec_columns(rows), "primary_key": ["id"]}
    table = library.create_table(golden.client, f"{PLACE}/types", spec)
    library.write(table, rows.to_batches())
    golden.keep_operations("tablets", table, rows, fault_tolerant="true")


def keep_folder(golden):
    """Partition folders, a file that lacks a column, and a stream of those files."""
    files = {
        "day=2026-01-01/kind=a%2Fb": {"id": [0, 1], "n": pa.array([5, None], pa.int32())},
        "day=2026-01-02/kind=__HIVE_DEFAULT_PARTITION__": {"id": [2], "n": [2**40]},
        "day=2026-01-03/kind=c": {"id": [3, 4]},
    }
    for folder, columns in files.items():
        (golden.data / "folder" / folder).mkdir(parents=True)
        pyarrow.parquet.write_table(
            pa.table(columns), golden.data / "folder" / folder / "0.parquet"
        )
    days = [datetime.date(2026, 1, day) for day in (1, 1, 2, 3, 3)]
    kinds = ["a/b", "a/b", None, "c", "c"]
    rows = pa.table({"id": range(5), "n": [5, None, 2**40, None, None], "day": days, "kind": kinds})

    settings = {"table": f"{PLACE}/folder", "state_dir": f"{PLACE}/folder-log"}
    table = library.open_table(golden.client, settings["table"])
    golden.keep_tokens("folder", library.plan(table), rows)
    golden.keep_tokens("folder-pruned", library.plan(table, "kind = 'c'"), rows.slice(3))
    stream = Handle(
        "stream", "stream_new", table, options(state_dir=settings["state_dir"]), None, None
    )
    offsets = [bytes_from("stream_initial_offset", stream, None)]
    offsets.append(next_offset(stream, offsets[-1], max_files=1))
    offsets.append(next_offset(stream, offsets[-1]))
    golden.keep_stream("folder-stream", stream, offsets, rows, **settings)
    state = golden.data / "folder-command"
    golden.command("stream", settings["table"], "--state", state, "--once", "--output", "none")


KEY = {
    "id": ("int64", pa.int64()),
    "text": ("string", pa.string()),
    "blob": ("binary", pa.binary()),
    "day": ("date", pa.date32()),
    "time": ("timestamp", pa.timestamp("us", "UTC")),
    "price": ("decimal(20,2)", pa.decimal128(20, 2)),
    "small": ("int8", pa.int8()),
}
HISTORY_SPEC = {
    "columns": [
        *({"name": name, "type": kind} for name, (kind, _) in KEY.items()),
        {"name": "value", "type": "int64"},
        {"name": "dropped", "type": "string"},
    ],
    "primary_key": list(KEY),
    "hash": [{"columns": list(KEY)[1:], "buckets": 2, "seed": 7}],
    "range": {
        "columns": ["id"],
        "bounds": [
            {"upper": [100]},
            {"lower": [200], "hash": [{"columns": ["id"], "buckets": 2}]},
        ],
    },
    "nodes": [{"host": n, "location": f"/{n}", "uri": f"{PLACE}/{n}"} for n in ("n1", "n2", "n3")],
    "replicas": 2,
}


def keyed(ids, **columns):
    """Rows whose keys have a column of each encoding, all of which follow from the id."""
    values = [
        (n, d.choice(samples.TEXTS), d.choice(samples.BLOBS), d.randint(-9, 9), d.randint(-9, 9))
        + (Decimal(d.randint(-(10**19), 10**19)) / 100, d.randint(-128, 127))
        for n, d in ((n, random.Random(n)) for n in ids)
    ]
    kinds = [kind for _, kind in KEY.values()]
    key = [pa.array(*pair) for pair in zip(zip(*values, strict=True), kinds, strict=True)]
    return pa.table({**dict(zip(KEY, key, strict=True)), **columns})


def values_table(values, name):
    return keyed(values, **{name: pa.array(values.values(), pa.int64())})


def keep_history(golden):
    """A replicated table that has been through every kind of change, and stages that await it."""
    path = f"{PLACE}/history"
    table = library.create_table(golden.client, path, HISTORY_SPEC)

    def alter(**change):
        Handle("commit", "table_alter", table, json.dumps(change), None)

    first = {n: n for n in [*range(-5, 25), *range(200, 210)]}
    rows = values_table(first, "value").append_column("dropped", [["x"] * len(first)])
    library.write(table, rows.to_batches())
    bytes_from("table_hold", table, "kept", options(lifetime=CENTURY), None)
    bytes_from("table_expire", table, options(older_than="0s"), None)

    columns = ",".join([*KEY, "value"])
    golden.keep_tokens("pinned", library.plan(table), rows)
    latest = library.plan(table, columns=columns, snapshot="latest", fault_tolerant="true")
    stream = Handle("stream", "stream_new", table, options(columns=columns), None, None)
    offsets = [bytes_from("stream_initial_offset", stream, None)]
    state = golden.data / "history-command"
    golden.command("stream", path, "--state", state, "--once", "--no-hold", "--columns", columns)

    written = {3: -3, 4: None, 30: 30, 31: 31, 201: -201, 300: 300}
    stage = library.stage(
        table, values_table(written, "value").to_batches(), mode="upsert", lease=CENTURY
    )
    library.commit(table, stage, writer_id="loader", epoch=5)
    (golden.folder / "committed.stage").write_bytes(stage)
    library.write(table, keyed([0, 205]).to_batches(), mode="delete")
    now = {n: value for n, value in {**first, **written}.items() if n not in (0, 205)}

    # Staged before the table is reshaped, which a stage must survive.
    stages = {"upsert": values_table({1: 111, 400: 400}, "value"), "delete": keyed([2, 200])}
    for mode, rows in stages.items():
        stage = library.stage(table, rows.to_batches(), mode=mode, lease=CENTURY)
        (golden.folder / f"{mode}.stage").write_bytes(stage)
    after = {n: value for n, value in {**now, 1: 111, 400: 400}.items() if n not in (2, 200)}

    alter(action="drop-column", name="dropped")
    alter(action="rename-column", name="value", new_name="renamed")
    alter(action="add-column", name="added", type="double")
    tablet = json.loads(bytes_from("table_describe", table, None))["tablets"][0]
    alter(action="split-tablet", id=tablet["id"], at=[10])

    def head(values):
        nulls = pa.nulls(len(values), pa.float64())
        return values_table(dict(sorted(values.items())), "renamed").append_column("added", nulls)

    golden.keep_tokens("latest", latest, values_table(now, "value"))
    golden.keep_tokens("head", library.plan(table, replica_selection="leader"), head(now))
    bounded = library.plan(table, lower_key="[3]", upper_key="[202]", fault_tolerant="true")
    golden.keep_tokens("bounds", bounded, where(head(now), lambda row: 3 <= row["id"] < 202))
    golden.keep_rows("before-stages", head(now))
    golden.keep_rows("after-stages", head(after))

    changes = [(n, value, "insert", 2) for n, value in first.items()]
    changes += [(n, first[n], "update_before", 3) for n in written if n in first]
    changes += [(n, v, "update_after" if n in first else "insert", 3) for n, v in written.items()]
    changes += [(n, n, "delete", 4) for n in (0, 205)]
    ids, values, kinds, versions = zip(*changes, strict=True)
    expected = keyed(ids, value=values, _change=kinds, _version=versions)
    # The steps end inside the first snapshot, inside a commit, and at the head.
    for limit in (25, 19, None):
        offsets.append(next_offset(stream, offsets[-1], max_rows=limit))
    steps = golden.keep_stream("changes", stream, offsets, expected, table=path)
    golden.keep_tokens("changes", [token for step in steps for token in step], expected)

    def first_image(token):
        kinds = golden.read([token])["_change"].to_pylist()
        return kinds.index("update_after") if "update_after" in kinds else None

    token = next(t for t in library.plan_step(stream, offsets[0], offsets[-1]) if first_image(t))
    golden.keep_tokens("changes-checkpoint", *golden.rest_after(token, first_image(token)))


def main(folder):
    golden = GoldenSet(folder)
    keep_every_type(golden)
    keep_folder(golden)
    keep_history(golden)
    (folder / "index.json").write_text(json.dumps(golden.index, indent=1) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
