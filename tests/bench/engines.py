"""How each engine runs a query. As a program, this serves one engine to workers.py."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Query:
    path: str
    columns: list[str] | None = None
    # SQL that every engine takes: comparisons of a column with a constant, joined by AND.
    where: str | None = None
    partitioned: bool = False
    # One of the engine's own ways: a string layout of ours, or "collect" or "stream" for Polars.
    mode: str | None = None
    # Our option of that name. The peers always take the first file's schema.
    schema: str | None = None


def scantoken_plan(query: Query, threads: int) -> tuple[Any, list[Any]]:
    import library

    client = library.new_client(threads=threads)
    tokens = library.plan(
        library.open_table(client, query.path, schema=query.schema),
        query.where,
        columns=",".join(query.columns) if query.columns else None,
        strings=query.mode,
        # As an engine would, give threads enough tokens to finish together.
        split_size="32MiB" if threads > 1 else None,
    )
    return client, tokens


def scantoken_batches(query: Query, threads: int) -> Iterator[Any]:
    import library

    client, tokens = scantoken_plan(query, threads)
    for token in tokens:
        yield from library.batches(library.open_scanner(client, token))


def scantoken_count(query: Query, threads: int) -> int:
    """Builds the same batches, but spares them the import into pyarrow."""
    import library

    client, tokens = scantoken_plan(query, threads)

    def read(token: Any) -> int:
        return library.drain(library.open_scanner(client, token))

    if min(threads, len(tokens)) <= 1:
        return sum(map(read, tokens))
    with ThreadPoolExecutor(threads) as pool:
        return sum(pool.map(read, tokens))


def comparisons(where: str | None, schema: Any) -> Iterator[tuple[str, str, Any]]:
    """Each column, operator method and constant, the last in the column's own pyarrow type."""
    import pyarrow

    methods = {"=": "__eq__", "<": "__lt__", "<=": "__le__", ">": "__gt__", ">=": "__ge__"}
    for comparison in where.split(" AND ") if where else []:
        column, operator, constant = comparison.split(" ", 2)
        text = pyarrow.scalar(constant.removeprefix("DATE ").strip("'"))
        yield column, methods[operator], text.cast(schema.field(column).type)


def polars_batches(query: Query, threads: int) -> Iterator[Any]:
    import polars

    frame = polars.scan_parquet(query.path, hive_partitioning=query.partitioned)
    if query.where:
        types = frame.collect_schema()
        for column, method, constant in comparisons(query.where, types.to_arrow()):
            literal = polars.lit(constant.as_py(), dtype=types[column])
            frame = frame.filter(getattr(polars.col(column), method)(literal))
    if query.columns:
        frame = frame.select(query.columns)
    return frame.collect_batches() if query.mode == "stream" else iter([frame.collect()])


def duckdb_batches(query: Query, threads: int) -> Iterator[Any]:
    import duckdb

    files = f"{query.path}/**/*.parquet" if Path(query.path).is_dir() else query.path
    sql = (
        f"SELECT {', '.join(query.columns or ['*'])} "
        f"FROM read_parquet('{files}', hive_partitioning = {query.partitioned}) "
        f"WHERE {query.where or 'TRUE'}"
    )
    relation = duckdb.sql(sql)
    assert relation is not None
    yield from relation.to_arrow_reader(122_880)


def with_plain_strings(schema: Any) -> Any:
    import pyarrow

    layouts = [pyarrow.string_view(), pyarrow.dictionary(pyarrow.int32(), pyarrow.string())]
    return pyarrow.schema(
        field.with_type(pyarrow.string()) if field.type in layouts else field for field in schema
    )


def pyarrow_batches(query: Query, threads: int) -> Iterator[Any]:
    import pyarrow.dataset

    partitioning = "hive" if query.partitioned else None
    dataset = pyarrow.dataset.dataset(query.path, partitioning=partitioning)
    # It cannot filter views, which a file's stored schema may ask for.
    if query.where and (plain := with_plain_strings(dataset.schema)) != dataset.schema:
        dataset = pyarrow.dataset.dataset(query.path, plain, partitioning=partitioning)
    condition = None
    for column, method, constant in comparisons(query.where, dataset.schema):
        test = getattr(pyarrow.dataset.field(column), method)(constant)
        condition = test if condition is None else condition & test
    return dataset.to_batches(columns=query.columns, filter=condition, use_threads=threads > 1)


BATCHES: dict[str, Callable[[Query, int], Iterator[Any]]] = {
    "scantoken": scantoken_batches,
    "Polars": polars_batches,
    "DuckDB": duckdb_batches,
    "pyarrow": pyarrow_batches,
}


def set_up(engine: str, threads: int) -> None:
    """Polars takes its thread count from the environment."""
    if engine == "DuckDB":
        import duckdb

        duckdb.execute(
            f"SET threads = {threads}; SET autoinstall_known_extensions = false; "
            "SET enable_external_file_cache = false; SET enable_progress_bar = false"
        )
    elif engine == "pyarrow":
        import pyarrow

        pyarrow.set_cpu_count(threads)
        pyarrow.set_io_thread_count(threads)


def digest(batches: Iterator[Any]) -> dict[str, int]:
    """The row count and a hash of all values, whatever the order and layout of the rows."""
    import polars

    rows = total = 0
    for batch in batches:
        frame = polars.DataFrame(batch.cast(with_plain_strings(batch.schema)))
        rows += len(frame)
        total += int(frame.select(sorted(frame.columns)).hash_rows().sum())
    return {"rows": rows, "hash": total % 2**64}


def measure(engine: str, query: Query, threads: int) -> dict[str, float]:
    start = time.perf_counter()
    if engine == "scantoken":
        rows = scantoken_count(query, threads)
    else:
        rows = sum(len(batch) for batch in BATCHES[engine](query, threads))
    seconds = time.perf_counter() - start
    # The peak that getrusage gives would include the parent's.
    peak_kib = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return {"seconds": seconds, "rows": rows, "peak_bytes": int(peak_kib) << 10}


def serve(engine: str, threads: int) -> None:
    set_up(engine, threads)
    for line in sys.stdin:
        action, fields = json.loads(line)
        query = Query(**fields)
        if action == "digest":
            print(json.dumps(digest(BATCHES[engine](query, threads))), flush=True)
        else:
            print(json.dumps(measure(engine, query, threads)), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]))
