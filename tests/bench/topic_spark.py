"""Queries on lineitem in local Spark, through the connector and through Spark's own reader."""

import functools
import subprocess
import tempfile

import lineitem
from harness import ROOT, Report, Rounds, milliseconds, race, ratio, table, timed

QUERIES = {
    "Q1": "SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice), "
    "sum(l_extendedprice * (1 - l_discount)), "
    "sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)), "
    "avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*) FROM {} "
    "WHERE l_shipdate <= DATE '1998-09-02' GROUP BY 1, 2 ORDER BY 1, 2",
    "Q6": "SELECT sum(l_extendedprice * l_discount) FROM {} WHERE "
    + str(lineitem.WORKLOADS["Q6"][1]),
    "One order key": "SELECT * FROM {} WHERE l_orderkey = 3000000",
}
# Runs of each reader before the timing, to let the JIT compiler settle.
WARM_UPS = {"Q1": 1, "Q6": 4, "One order key": 8}
FORMATS = ("parquet", "scantoken")


def ask(shell: subprocess.Popen[str], sql: str) -> str:
    assert shell.stdin and shell.stdout
    print(sql, file=shell.stdin, flush=True)
    if not (rows := shell.stdout.readline()):
        raise RuntimeError(f"Spark failed on: {sql}")
    return rows


def measure(shell: subprocess.Popen[str], name: str) -> list[str]:
    runs = {
        each: functools.partial(ask, shell, QUERIES[name].format(f"by_{each}")) for each in FORMATS
    }
    rounds = 1 if Rounds.quick else WARM_UPS[name]
    answers = {query() for _ in range(rounds) for query in runs.values()}
    if len(answers) != 1:
        raise RuntimeError(f"the readers disagree on {name}: {answers}")
    theirs, ours = race({each: timed(query) for each, query in runs.items()}).values()
    return [name, milliseconds(theirs), milliseconds(ours), ratio(theirs / ours)]


def run(report: Report) -> None:
    path = lineitem.from_tpchgen()
    command = ["bash", str(ROOT / "bindings/spark/sql-shell.sh")]
    with (
        tempfile.TemporaryDirectory() as warehouse,
        subprocess.Popen(
            [*command, warehouse], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as shell,
    ):
        for each in FORMATS:
            ask(shell, f"CREATE TEMP VIEW by_{each} USING {each} OPTIONS (path '{path}')")
        lines = [measure(shell, name) for name in QUERIES]
    report.add("spark", table(["Query", "Spark's reader, ms", "scantoken, ms", "Speed-up"], lines))
