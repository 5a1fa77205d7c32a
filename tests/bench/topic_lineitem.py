"""Five scans of TPC-H lineitem, in two Parquet files and in tablets, beside the peers."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

import lineitem
from chart import ratio_chart
from engines import Query
from harness import Report, milliseconds, ratio, stored_bytes, table
from lineitem import WORKLOADS
from workers import PEERS, THREAD_COUNTS, arena, fastest_peer

# Seconds by thread count, workload and contender.
Results = dict[int, dict[str, dict[str, float]]]
LAYOUTS = ["view", "dictionary"]


def our_queries(workload: str, path: Path) -> dict[str, Query]:
    """Other string layouts are tried where the result has many strings."""
    layouts = LAYOUTS if WORKLOADS[workload] == (None, None) else []
    return {mode: lineitem.query(workload, path, mode) for mode in ["plain", *layouts]}


def measure(files: dict[str, Path], tablets: Path) -> dict[str, Results]:
    """Tablets run in the race on the first file, and are held against the peers' better file."""
    results: dict[str, Results] = {name: {} for name in [*files, "tablets"]}
    rows: dict[tuple[str, str], int] = {}
    for threads in reversed(THREAD_COUNTS):
        with arena(threads) as engines:
            for workload in WORKLOADS:
                found: dict[str, dict[str, float]] = {}
                for name, path in files.items():
                    query = lineitem.query(workload, path)
                    ours = our_queries(workload, path)
                    if not found:
                        ours |= {
                            f"tablets {k}": v for k, v in our_queries(workload, tablets).items()
                        }
                    if (name, workload) not in rows:
                        rows[name, workload] = engines.check(query, ours)
                    found[name] = engines.race(query, ours, rows[name, workload])
                first = next(iter(found.values()))
                found["tablets"] = {
                    **{peer: min(each[peer] for each in found.values()) for peer in PEERS},
                    **{mode: first[f"tablets {mode}"] for mode in our_queries(workload, tablets)},
                }
                for name, seconds in found.items():
                    results[name].setdefault(threads, {})[workload] = seconds
    return results


def speedup(seconds: dict[str, float], mode: str = "plain") -> float:
    return fastest_peer(seconds) / seconds[mode]


def mean_speedup(results: Results, threads: int) -> float:
    return geometric_mean(map(speedup, results[threads].values()))


def detail_rows(results: Results) -> Iterator[list[object]]:
    for threads in THREAD_COUNTS:
        for workload, seconds in results[threads].items():
            for mode in ["plain", *(layout for layout in LAYOUTS if layout in seconds)]:
                times = [milliseconds(seconds[each]) for each in [mode, *PEERS]]
                label = workload if mode == "plain" else f"{workload}, `strings={mode}`"
                yield [label, threads, *times, ratio(speedup(seconds, mode))]


def run(report: Report) -> None:
    files = {"tpchgen-cli": lineitem.from_tpchgen(), "pyarrow": lineitem.from_pyarrow()}
    sizes = {name: path.stat().st_size for name, path in files.items()}
    with tempfile.TemporaryDirectory() as folder:
        tablets = lineitem.as_tablets(Path(folder))
        sizes["tablets"] = stored_bytes(tablets)
        results = measure(files, tablets)

    summary = []
    for name, each in results.items():
        header = ["Workload", "Threads", "scantoken", *PEERS, "Speedup"]
        report.add(f"lineitem-{name}", table(header, detail_rows(each)))
        means = [ratio(mean_speedup(each, threads)) for threads in THREAD_COUNTS]
        worst = min(speedup(seconds) for runs in each.values() for seconds in runs.values())
        summary.append([name, f"{sizes[name] / 1e6:.0f}", *means, ratio(worst)])
    header = ["Written by", "MB", "Mean, 1 thread", "Mean, 2 threads", "Worst workload"]
    report.add("lineitem", table(header, summary))
    bars = {
        workload: {name: speedup(each[1][workload]) for name, each in results.items()}
        for workload in WORKLOADS
    }
    title = "TPC-H lineitem, one thread: the fastest peer's time over scantoken's"
    report.add_figure("performance.svg", ratio_chart(title, bars))
