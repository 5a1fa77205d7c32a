"""Runs benchmarks. A topic is a file topic_NAME.py with a function run(report)."""

import argparse
import importlib
import sys
import time
from pathlib import Path

import harness


def main() -> None:
    names = sorted(path.stem[len("topic_") :] for path in Path(__file__).parent.glob("topic_*.py"))
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"of: {', '.join(names)}")
    parser.add_argument("--quick", action="store_true", help="time each thing only once")
    parser.add_argument("--write-docs", action="store_true", help="put the results in docs/")
    options = parser.parse_args()
    if unknown := set(options.topics) - set(names):
        parser.error(f"no topic named {min(unknown)!r}; choose from: {', '.join(names)}")

    harness.Rounds.quick = options.quick
    report = harness.Report(write_docs=options.write_docs)
    report.add("machine", harness.describe_machine())
    for name in options.topics or names:
        start = time.monotonic()
        importlib.import_module(f"topic_{name}").run(report)
        print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
