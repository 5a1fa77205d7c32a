"""Runs clang-tidy on the files that it has not yet found clean.

A clean result is kept under a hash of the source, the project's headers that it includes, its
flags and the settings. The checkout's path is not in the hash, so checkouts share their results.
"""

import argparse
import functools
import hashlib
import json
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(rb'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


def read_flags(build: Path) -> dict[Path, list[str]]:
    """The flags that decide the meaning of each source that CMake compiles."""
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        sources = [Path(entry["file"])]
        if sources[0].parent.name == "Unity":
            sources = [Path(name.decode()) for name in INCLUDE.findall(sources[0].read_bytes())]
        for source in sources:
            flags[source] = [w for w in words if re.match("-(D|I|W|isystem|std|m)", w)]
    return flags


def default_flags(source: Path) -> list[str]:
    """Flags for a source that is built elsewhere: an example, a load test or a binding's glue."""
    flags = ["-std=gnu11" if source.suffix == ".c" else "-std=c++20", "-Wall", "-Wextra"]
    flags += [f"-I{ROOT}", f"-I{ROOT}/capi/include"]
    if javac := shutil.which("javac"):
        jni = Path(javac).resolve().parent.parent / "include"
        flags += [f"-isystem{jni}", f"-isystem{jni}/linux"]
    return flags


class Linter:
    def __init__(self, program: str, build: Path, cache: Path) -> None:
        self.program = program
        self.cache = cache
        self.flags = read_flags(build)
        self.include_folders = [ROOT, ROOT / "capi/include", build / "generated"]
        self.includes = functools.cache(self._includes)
        self.version = subprocess.check_output([program, "--version"]).splitlines()[0]

    def _includes(self, file: Path) -> list[Path]:
        names = [name.decode() for name in INCLUDE.findall(file.read_bytes())]
        paths = [folder / name for name in names for folder in [file.parent, *self.include_folders]]
        return [path.resolve() for path in paths if path.is_file()]

    def closure(self, source: Path) -> set[Path]:
        """The source and the project's headers that it reaches."""
        found, pending = {source}, [source]
        while pending:
            new = set(self.includes(pending.pop())) - found
            found |= new
            pending += new
        return found

    def sources_for(self, files: list[Path]) -> list[Path]:
        """The sources among `files`, and one that includes each header that those do not reach."""
        sources = [file for file in files if file.suffix != ".h"]
        reached = set().union(*map(self.closure, sources))
        for header in files:
            if header not in reached:
                users = [source for source in self.flags if header in self.closure(source)]
                own = [source for source in users if source.stem == header.stem]
                sources += (own or users)[:1]
                reached = reached.union(*map(self.closure, sources[-1:]))
        return sources

    def marker(self, source: Path, flags: list[str]) -> Path:
        digest = hashlib.sha256(self.version + " ".join(flags).replace(str(ROOT), "").encode())
        settings = [folder / ".clang-tidy" for folder in source.parents]
        inputs = self.closure(source) | {s for s in settings if ROOT in s.parents and s.is_file()}
        for file in sorted(inputs):
            digest.update(str(file).replace(str(ROOT), "").encode() + b"\0" + file.read_bytes())
        return self.cache / digest.hexdigest()

    def check(self, source: Path) -> bool:
        flags = self.flags.get(source) or default_flags(source)
        marker = self.marker(source, flags)
        if marker.exists():
            return True
        command = [
            self.program,
            "--quiet",
            str(source),
            "--",
            *flags,
            "-Wno-unknown-warning-option",
        ]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode != 0:
            print(result.stdout or result.stderr, end="", flush=True)
            return False
        if marker == self.marker(source, flags):  # Not edited meanwhile.
            marker.touch()
        return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", required=True)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()

    arguments.cache.mkdir(parents=True, exist_ok=True)
    linter = Linter(arguments.program, arguments.build, arguments.cache)
    sources = linter.sources_for([file.resolve() for file in arguments.files])
    with ThreadPoolExecutor(arguments.jobs) as pool:
        clean = sum(pool.map(linter.check, sources))
    print(f"clang-tidy: {clean} of {len(sources)} sources are clean", file=sys.stderr)
    return 0 if clean == len(sources) else 1


if __name__ == "__main__":
    sys.exit(main())
