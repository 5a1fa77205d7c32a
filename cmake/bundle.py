"""Copies shared libraries into an installed tree and makes them private to it.

The dynamic loader binds a symbol to the first definition in the process, whatever library was
meant. A host with its own Arrow, Roaring or OpenSSL would get our calls, or we would get its. So
each bundled library gets another soname, and each symbol that it defines another name, both in the
library and in what uses it. New names have the old length and hash, so no table moves.
"""

import argparse
import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

SHT_DYNAMIC, SHT_DYNSYM = 6, 11
DT_NEEDED, DT_SONAME = 1, 14
SHN_UNDEF, SHN_ABS = 0, 0xFFF1  # The absolute symbols are names of versions.
STV_HIDDEN = 2

# Arrow's jemalloc, which its default memory pool does not use, would start a thread on load.
JEMALLOC_THREAD = b",background_thread:true\0"


class Section(NamedTuple):
    kind: int
    start: int
    size: int
    link: int


class Symbol(NamedTuple):
    name: bytes
    position: int
    defined: bool


def gnu_hash(name: bytes) -> int:
    value = 5381
    for byte in name:
        value = (value * 33 + byte) & 0xFFFFFFFF
    return value


def private_soname(soname: bytes) -> bytes:
    return b"stk" + soname.removeprefix(b"lib")


class Elf:
    """A 64-bit little-endian ELF file, held in memory."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = bytearray(path.read_bytes())
        if self.data[:6] != b"\x7fELF\x02\x01":
            sys.exit(f"{path} is not a 64-bit little-endian ELF file")
        table, entry_size, count = struct.unpack_from("<Q10xHH", self.data, 40)
        self.sections = [
            Section(*struct.unpack_from("<4xI16xQQI", self.data, table + i * entry_size))
            for i in range(count)
        ]
        self.strings = self.sections[self.section(SHT_DYNSYM).link]

    def section(self, kind: int) -> Section:
        return next(section for section in self.sections if section.kind == kind)

    def entries(self, kind: int, layout: str) -> Iterator[tuple[int, ...]]:
        section = self.section(kind)
        return struct.iter_unpack(layout, self.data[section.start : section.start + section.size])

    def string(self, offset: int) -> bytes:
        start = self.strings.start + offset
        return bytes(self.data[start : self.data.index(0, start)])

    def tagged(self, wanted: int) -> list[bytes]:
        entries = self.entries(SHT_DYNAMIC, "<qQ")
        return [self.string(value) for tag, value in entries if tag == wanted]

    def symbols(self) -> list[Symbol]:
        return [
            Symbol(
                self.string(name), self.strings.start + name, section not in (SHN_UNDEF, SHN_ABS)
            )
            for name, section in self.entries(SHT_DYNSYM, "<I2xH16x")
        ]

    def rename_symbols(self, names: set[bytes]) -> list[Symbol]:
        """Renames the symbols in `names` and returns them as they now are."""
        before = self.symbols()
        for position in {symbol.position for symbol in before if symbol.name in names}:
            self.data[position] += 1  # The hash multiplies by 33 at each byte, so these cancel.
            self.data[position + 1] -= 33
        renamed = []
        for index, (old, new) in enumerate(zip(before, self.symbols(), strict=True)):
            if old.name not in names and old == new:
                continue
            if old.name in names and gnu_hash(old.name) == gnu_hash(new.name):
                renamed.append(new)
            elif old.name in names and old.defined:
                # Stored as the tail of another name, and spoiled by the change to that one. A
                # hidden symbol is never looked up, so it still serves its own library.
                self.data[self.section(SHT_DYNSYM).start + index * 24 + 5] = STV_HIDDEN
            else:
                sys.exit(f"{self.path}: cannot rename around {old.name.decode()}")
        return renamed

    def rename_library(self, soname: bytes) -> None:
        strings = slice(self.strings.start, self.strings.start + self.strings.size)
        new = private_soname(soname)
        self.data[strings] = self.data[strings].replace(soname + b"\0", new + b"\0")

    def save(self, path: Path) -> None:
        """Replaces the file whole, so that a process which has the old one mapped is unharmed."""
        temporary = path.with_name(path.name + ".new")
        temporary.write_bytes(self.data)
        temporary.chmod(0o755)
        temporary.replace(path)


def needed_libraries(users: list[Elf], candidates: list[Elf]) -> dict[bytes, Elf]:
    """The candidates that the users load, directly or not, by soname."""
    available = {library.tagged(DT_SONAME)[0]: library for library in candidates}
    needed, pending = {}, list(users)
    while pending:
        for soname in pending.pop().tagged(DT_NEEDED):
            if soname in available:
                needed[soname] = available.pop(soname)
                pending.append(needed[soname])
    return needed


def system_symbols(files: list[Elf]) -> set[bytes]:
    """What the files take from the C and C++ runtimes, even if one of them also has a copy."""
    listing = subprocess.check_output(["nm", "--dynamic", *(file.path for file in files)])
    return set(re.findall(rb" (\w+)@+(?:GLIBC|CXXABI|GCC)", listing))


def bundle(users: list[Elf], candidates: list[Elf], folder: Path) -> None:
    libraries = needed_libraries(users, candidates)
    files = [*users, *libraries.values()]
    names = {s.name for library in libraries.values() for s in library.symbols() if s.defined}
    names -= system_symbols(files)

    renamed = [symbol for file in files for symbol in file.rename_symbols(names)]
    if lost := {s.name for s in renamed} - {s.name for s in renamed if s.defined}:
        sys.exit(f"renaming left {min(lost)!r} undefined")

    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        for soname in libraries:
            file.rename_library(soname)
    for soname, library in libraries.items():
        library.data = library.data.replace(JEMALLOC_THREAD, bytes(len(JEMALLOC_THREAD)))
        library.save(folder / private_soname(soname).decode())
    for user in users:
        user.save(user.path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=Path, nargs="+", required=True, help="changed in place")
    parser.add_argument("--libraries", type=Path, nargs="+", required=True)
    parser.add_argument("--folder", type=Path, required=True, help="where the copies go")
    arguments = parser.parse_args()
    bundle(list(map(Elf, arguments.users)), list(map(Elf, arguments.libraries)), arguments.folder)


if __name__ == "__main__":
    main()
