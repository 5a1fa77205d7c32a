import subprocess
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest
from command import duck, run, table_of

Q6 = (
    "l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01' "
    "AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24"
)
KEY = "l_orderkey,l_linenumber"


@pytest.fixture(scope="module")
def lineitem(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tpch")
    generate = [
        "tpchgen-cli",
        "parquet",
        "-s",
        "0.02",
        "--tables",
        "lineitem",
        "--output-dir",
        folder,
    ]
    subprocess.run(generate, check=True, capture_output=True)
    return folder / "lineitem.parquet"


@pytest.mark.parametrize("form", ["parquet", "tablets"])
def test_q6_planned_here_and_read_elsewhere_gives_the_rows_of_duckdb(lineitem, form):
    table = lineitem
    if form == "tablets":
        table = "t"
        run("create", table, "--like", lineitem, "--key", KEY, "--hash", "l_orderkey:3")
        run("write", table, lineitem)
    tokens = run("plan", table, "--where", Q6, "--split-size", "1MiB").split()
    with ThreadPoolExecutor(3) as workers:
        parts = list(workers.map(lambda token: table_of("read", stdin=token), tokens))
    connection = duck()
    connection.register("found", pa.concat_tables(parts))
    expected = connection.sql(f"FROM '{lineitem}' WHERE {Q6} ORDER BY {KEY}").fetchall()
    assert len(tokens) > 1 and len(expected) > 1000
    assert connection.sql(f"FROM found ORDER BY {KEY}").fetchall() == expected
