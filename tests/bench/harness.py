"""What all topics share: cached data, fair timing, and reports."""

import importlib.metadata
import os
import re
import shutil
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[2]
Key = TypeVar("Key")


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """The folder `name` of the data cache, which `make` fills the first time."""
    folder = Path(os.environ["SCANTOKEN_BENCH_DATA"]) / name
    if not folder.exists():
        print(f"making {folder}", file=sys.stderr)
        draft = folder.with_name(f".{name}.{os.getpid()}")
        draft.mkdir(parents=True)
        try:
            make(draft)
            if not folder.exists():
                draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return folder


def stored_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def timed(action: Callable[[], object]) -> Callable[[], float]:
    """Makes `action` a contender for race()."""

    def contender() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return contender


class Rounds:
    """A contender runs `least` times, then on until it has used `seconds` or run `most` times."""

    least = 3
    most = 21
    seconds = 0.5
    quick = False

    @classmethod
    def suffice(cls, times: Sequence[float]) -> bool:
        if cls.quick:
            return len(times) >= 1
        return len(times) >= cls.most or (len(times) >= cls.least and sum(times) >= cls.seconds)


def race(contenders: Mapping[Key, Callable[[], float]]) -> dict[Key, float]:
    """Each contender's median seconds. They take turns, so that noise falls on all alike."""
    times: dict[Key, list[float]] = {key: [] for key in contenders}
    while waiting := [key for key in contenders if not Rounds.suffice(times[key])]:
        for key in waiting:
            times[key].append(contenders[key]())
    return {key: statistics.median(each) for key, each in times.items()}


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f}"


def ratio(value: float) -> str:
    return f"{value:.{2 if value < 10 else 1}f}x"


def table(header: Sequence[str], rows: Iterable[Sequence[object]], labels: int = 1) -> str:
    """Markdown, with all but the first `labels` columns aligned right."""
    rule = ["---"] * labels + ["---:"] * (len(header) - labels)
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in [header, rule, *rows])


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    peers = [
        f"{name} {importlib.metadata.version(name.lower())}"
        for name in ("Polars", "DuckDB", "pyarrow")
    ]
    return (
        f"{model[1] if model else os.uname().machine}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory:.0f} GiB of memory; {', '.join(peers)}."
    )


class Report:
    """Prints results and, if asked, puts each where docs/ has a place for it:

    <!-- bench:NAME -->
    <!-- /bench -->
    """

    def __init__(self, write_docs: bool) -> None:
        self.write_docs = write_docs

    def add(self, name: str, markdown: str) -> None:
        print(f"## {name}\n\n{markdown}\n", flush=True)
        if not self.write_docs:
            return
        place = re.compile(rf"(<!-- bench:{re.escape(name)} -->\n).*?(<!-- /bench -->)", re.DOTALL)
        pages = [page for page in (ROOT / "docs").glob("*.md") if place.search(page.read_text())]
        if not pages:
            print(f"no page in docs/ has a place for {name}", file=sys.stderr)
        for page in pages:
            page.write_text(place.sub(lambda m: f"{m[1]}{markdown}\n{m[2]}", page.read_text()))

    def add_figure(self, file_name: str, svg: str) -> None:
        path = ROOT / ("docs" if self.write_docs else "build") / file_name
        path.write_text(svg)
        print(f"wrote {path}", file=sys.stderr)
