"""The FlatBuffers in tokens and tables as dictionaries, by way of flatc and not of the library.

A `kind` is a schema and a table in it, such as "manifest.Root".
"""

import ctypes
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

SCHEMAS = Path(__file__).resolve().parents[2] / "schema"
xxhash = ctypes.CDLL("libxxhash.so.0")
xxhash.XXH3_64bits_withSeed.restype = ctypes.c_uint64
xxhash.XXH3_64bits_withSeed.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]


def checksum(data: bytes, seed: int = 0) -> int:
    return xxhash.XXH3_64bits_withSeed(data, len(data), seed)


def seal(data: bytes) -> bytes:
    return data + checksum(data).to_bytes(8, "little")


def unseal(sealed: bytes) -> bytes:
    return sealed[:-8]


def flatc(kind: str, schemas: Path, data: bytes, source: str, result: str, *flags: str) -> bytes:
    schema, table = kind.split(".")
    root = f"scantoken.fb.{table if schema == 'token' else kind}"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, source).write_bytes(data)
        command = ["flatc", "--no-warnings", "--root-type", root, str(schemas / f"{schema}.fbs")]
        subprocess.run([*command, *flags, source], cwd=folder, check=True)
        return Path(folder, result).read_bytes()


def decode(kind: str, data: bytes | list[int], schemas: Path = SCHEMAS) -> dict[str, Any]:
    flags = ["--json", "--strict-json", "--defaults-json", "--raw-binary", "--"]
    return json.loads(flatc(kind, schemas, bytes(data), "record.bin", "record.json", *flags))


def encode(kind: str, record: dict[str, Any], schemas: Path = SCHEMAS) -> bytes:
    text = json.dumps(record).encode()
    return flatc(kind, schemas, text, "record.json", "record.bin", "--binary")
