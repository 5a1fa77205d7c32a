"""A table in each format, with every column type that the format has."""

import json
import os
import random
import subprocess
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet

ROWS = 900
FLOATS = [0.0, -0.0, 1.5, -65504.0, float("inf"), float("-inf"), float("nan")]
TEXTS = ["", "a", "né", "🦀 and more than twelve bytes", "nul\0inside"]
BLOBS = [b"", b"\0", b"\xff\xfe" * 9]
MOMENTS = [0, -1_000_000_001, 1_767_225_600_123_456]
PAIR = pa.struct([("a", pa.int32()), ("b", pa.string())])
PAIRS = [{"a": 1, "b": "🦀"}, {"a": None, "b": ""}, {"a": -1, "b": None}]


def integers(kind):
    bits = kind.bit_width
    low = -(2 ** (bits - 1)) if pa.types.is_signed_integer(kind) else 0
    return kind, [low, 0, 1, low + 2**bits - 1]


def decimals(kind):
    most = f"{'9' * kind.precision}e-{kind.scale}"
    return kind, [Decimal(0), Decimal(most), Decimal(f"-{most}"), Decimal(f"1e-{kind.scale}")]


# By the names that a tablets spec gives the types: (type, values to draw from).
EVERYWHERE = {
    "bool": (pa.bool_(), [True, False]),
    **{f"int{bits}": integers(pa.type_for_alias(f"int{bits}")) for bits in (8, 16, 32, 64)},
    "float": (pa.float32(), FLOATS),
    "double": (pa.float64(), [*FLOATS, 5e-324, 0.1]),
    **{f"decimal({p},2)": decimals(pa.decimal128(p, 2)) for p in (9, 18, 38)},
    "string": (pa.string(), TEXTS),
    "binary": (pa.binary(), BLOBS),
    "date": (pa.date32(), [0, -1, 20_454, 2_932_896]),
    "list<int64>": (pa.list_(pa.int64()), [[], [None], [1, 2, 3]]),
    "struct<a:int32,b:string>": (PAIR, PAIRS),
    "list<struct<a:int32,b:string>>": (pa.list_(PAIR), [[], [None, *PAIRS]]),
    "map<string,list<double>>": (
        pa.map_(pa.string(), pa.list_(pa.float64())),
        [[], [("k", None)], [("🦀", FLOATS), ("", [])]],
    ),
}


def timestamps(unit):
    values = [value // 10**6 for value in MOMENTS] if unit == "ms" else MOMENTS
    return {
        "timestamp": (pa.timestamp(unit, "UTC"), values),
        "timestamp_ntz": (pa.timestamp(unit), values),
    }


ONLY_PARQUET = [
    *(integers(pa.type_for_alias(f"uint{bits}")) for bits in (8, 16, 32, 64)),
    *(column for unit in ("ms", "us", "ns") for column in timestamps(unit).values()),
    decimals(pa.decimal256(76, 10)),
    (pa.float16(), FLOATS),
    (pa.binary(3), [b"\0\0\0", b"abc"]),
    (pa.time32("ms"), [0, 86_399_999]),
    (pa.time64("us"), [0, 86_399_999_999]),
    (pa.time64("ns"), [0, 86_399_999_999_999]),
    (pa.duration("us"), MOMENTS),
    (pa.null(), []),
]
COLUMNS = {
    "parquet": {**EVERYWHERE, **{str(kind): (kind, values) for kind, values in ONLY_PARQUET}},
    "orc": {**EVERYWHERE, **timestamps("ns")},
    "tablets": {**EVERYWHERE, **timestamps("us")},
}


class Sample(NamedTuple):
    format: str
    path: Path
    rows: pa.Table


def draw_rows(format, count):
    draw = random.Random(1)
    columns = {
        name: pa.array(draw.choices([None, *values], k=count), kind)
        for name, (kind, values) in COLUMNS[format].items()
    }
    return pa.table({"id": range(count), **columns})


def spec_columns(rows):
    return [{"name": name, "type": "int64" if name == "id" else name} for name in rows.column_names]


def write_tablets(path, rows):
    spec = {
        "columns": spec_columns(rows),
        "primary_key": ["id"],
        "range": {"splits": [[ROWS // 3], [2 * ROWS // 3]]},
    }
    command = os.environ["SCANTOKEN_BIN"]
    subprocess.run(
        [command, "create", path, "--spec", "-"], input=json.dumps(spec).encode(), check=True
    )
    pyarrow.parquet.write_table(rows, path.with_name("rows.parquet"))
    subprocess.run([command, "write", path, path.with_name("rows.parquet")], check=True)


def make(format, folder):
    """Three files or tablets, in order of id."""
    rows = draw_rows(format, ROWS)
    path = folder / "table 🦀"
    if format == "tablets":
        write_tablets(path, rows)
    else:
        path.mkdir()
        write = pyarrow.orc.write_table if format == "orc" else pyarrow.parquet.write_table
        for start in range(0, ROWS, ROWS // 3):
            write(rows.take(list(range(start, start + ROWS // 3))), path / f"{start:03}.{format}")
    return Sample(format, path, rows)


def exact(column):
    """Python has no nanoseconds, and only repr tells the zeros apart and finds NaN equal."""
    if pa.types.is_temporal(column.type):
        column = column.cast(f"int{column.type.bit_width}")
    return [repr(value) for value in column.to_pylist()]


def assert_same(found, expected):
    assert found.column_names == expected.column_names
    for name in expected.column_names:
        assert found[name].type == expected[name].type, name
        assert exact(found[name]) == exact(expected[name]), name
