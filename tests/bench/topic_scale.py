"""Time and memory as the table grows tenfold."""

import lineitem
from harness import Report, milliseconds, ratio, table
from workers import worker

SCALES = [1, 10]


def run(report: Report) -> None:
    lines = []
    for workload in ["all columns", "Q6"]:
        runs = []
        for scale in SCALES:
            query = lineitem.query(workload, lineitem.from_tpchgen(scale))
            # A new process for each, since peak memory never goes down. The first run warms it.
            with worker("scantoken", 1) as ours:
                ours.ask("measure", query)
                runs.append(ours.ask("measure", query))
        for scale, each in zip(SCALES, runs, strict=True):
            time = [milliseconds(each["seconds"]), ratio(each["seconds"] / runs[0]["seconds"])]
            lines.append([workload, scale, f"{each['rows']:,}", *time, each["peak_bytes"] >> 20])
    header = ["Workload", "Scale", "Rows", "ms", "Time over scale 1", "Peak resident MiB"]
    report.add("scale", table(header, lines))
