"""TPC-H's lineitem table in each form that is measured, and the queries on it."""

import subprocess
from pathlib import Path

import library
import pyarrow
import pyarrow.parquet
from engines import Query, with_plain_strings
from harness import cached

WORKLOADS: dict[str, tuple[list[str] | None, str | None]] = {
    "all columns": (None, None),
    "four numbers": (["l_orderkey", "l_partkey", "l_quantity", "l_extendedprice"], None),
    "Q6": (
        ["l_shipdate", "l_discount", "l_quantity", "l_extendedprice"],
        "l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01' AND "
        "l_discount >= 0.05 AND l_discount <= 0.07 AND l_quantity < 24",
    ),
    "one part key": (None, "l_partkey = 77777"),
    "1,000 order keys": (None, "l_orderkey >= 3000000 AND l_orderkey < 3001000"),
}


def query(workload: str, path: Path, mode: str | None = None) -> Query:
    return Query(str(path), *WORKLOADS[workload], mode=mode)


def from_tpchgen(scale: int = 1) -> Path:
    def make(folder: Path) -> None:
        command = ["tpchgen-cli", "parquet", "-s", str(scale), "--tables", "lineitem", "-o"]
        subprocess.run([*command, folder], check=True)

    return cached(f"lineitem-tpchgen-{scale}", make) / "lineitem.parquet"


def rows() -> pyarrow.Table:
    """At scale 1, with plain strings."""
    table = pyarrow.parquet.read_table(from_tpchgen())
    return table.cast(with_plain_strings(table.schema))


def from_pyarrow() -> Path:
    def make(folder: Path) -> None:
        pyarrow.parquet.write_table(rows(), folder / "lineitem.parquet", write_page_index=True)

    return cached("lineitem-pyarrow-1", make) / "lineitem.parquet"


def columns(schema: pyarrow.Schema) -> list[dict[str, object]]:
    """As a table's spec lists them."""
    names = {"date32[day]": "date", "decimal128(15, 2)": "decimal(15,2)", "string_view": "string"}
    return [
        {"name": field.name, "type": names.get(str(field.type), str(field.type)), "nullable": False}
        for field in schema
    ]


def as_tablets(folder: Path) -> Path:
    """Writes the rows to a new table in `folder`. It is not cached, since the writer is ours."""
    table = rows()
    spec = {"columns": columns(table.schema), "primary_key": ["l_orderkey", "l_linenumber"]}
    path = folder / "lineitem"
    library.write(library.create_table(library.new_client(), path, spec), table.to_batches())
    return path
