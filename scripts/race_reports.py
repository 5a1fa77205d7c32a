"""Passes on a program's output, and fails if it holds a ThreadSanitizer report that counts.

Arrow is not instrumented: the sanitizer sees its calls of new, delete and memcpy, but not the
atomics that order them. No suppression can name just the reports that follow from this, since one
applies to any access on either side.
"""

import re
import sys

REPORT = re.compile(r"(?ms)^=+\nWARNING: ThreadSanitizer: .*?^=+\n")
ARROW = r"\(lib(arrow|parquet)\.so"
CALLED_BY_ARROW = rf"(?m)^ *#1 .*({ARROW}|\(libstdc\+\+\.so)"
FRAME_WIDTH = 200  # Whole names of templates would push a report's start out of a log.


def is_last_reference(latest: str) -> bool:
    """Two threads let go of one Arrow object, and the later one frees it."""
    frees = re.search(r"#0 (free|operator delete)\b", latest)
    return bool(frees and re.search(rf"{ARROW}|std::_Sp_counted_\w+<(arrow|parquet)::", latest))


def is_made_on_first_use(latest: str, previous: str) -> bool:
    """One thread made a static of Arrow's. Had we shared it unsafely, our pointer would race."""
    allocates = re.search(r"#0 (malloc|operator new)\b", previous)
    by_arrow = re.search(CALLED_BY_ARROW, latest)
    if not re.search(CALLED_BY_ARROW, previous) or ("Write of size" in latest and not by_arrow):
        return False
    return bool(allocates or ("Read of size" in latest and by_arrow))


def counts(report: str) -> bool:
    if "ThreadSanitizer: data race" not in report:
        return True
    latest, previous = report.split("\n\n")[:2]
    return not (is_last_reference(latest) or is_made_on_first_use(latest, previous))


def main() -> int:
    output = re.sub(r"ThreadSanitizer: reported \d+ warnings\n", "", sys.stdin.read())
    kept = REPORT.sub(lambda report: report[0] if counts(report[0]) else "", output)
    print(re.sub(rf"(?m)^( *#\d.{{{FRAME_WIDTH}}}).*", r"\1", kept), end="")
    return 1 if "WARNING: ThreadSanitizer" in kept else 0


if __name__ == "__main__":
    sys.exit(main())
