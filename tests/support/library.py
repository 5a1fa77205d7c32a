"""The C ABI through ctypes: as much of it as the benchmarks and tests need."""

import ctypes
import json
import os
from collections.abc import Iterable, Iterator
from ctypes import byref, c_char_p, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

lib = ctypes.CDLL(os.path.join(os.environ["SCANTOKEN_PREFIX"], "lib", "libscantoken.so.1"))
lib.stk_error_message.restype = c_char_p
lib.stk_status_name.restype = c_char_p
lib.stk_counter_name.restype = c_char_p
lib.stk_bytes_data.restype = c_void_p
lib.stk_bytes_size.restype = c_size_t
lib.stk_scanner_counter.restype = c_int64


class ArrowArray(ctypes.Structure):
    _fields_ = [
        ("length", c_int64),
        ("unused", c_int64 * 7),
        ("release", ctypes.CFUNCTYPE(None, c_void_p)),
        ("private_data", c_void_p),
    ]


class Failure(Exception):
    """Its text is the name of the status, and then the message."""

    def __init__(self, error: c_void_p) -> None:
        self.status = lib.stk_status_name(lib.stk_error_status(error)).decode()
        super().__init__(f"{self.status}: {lib.stk_error_message(error).decode()}")
        lib.stk_error_free(error)


def call(name: str, *arguments: Any) -> None:
    """Calls stk_NAME. Text and bytes pass as pointer and size, and an int as a size."""
    flat: list[Any] = []
    for each in arguments:
        if isinstance(each, str | Path | bytes):
            data = each if isinstance(each, bytes) else str(each).encode()
            flat += [data, c_size_t(len(data))]
        else:
            flat.append(c_size_t(each) if isinstance(each, int) else each)
    error = c_void_p()
    if getattr(lib, f"stk_{name}")(*flat, byref(error)):
        raise Failure(error)


class Handle:
    """A stk_KIND that stk_MAKER makes from `arguments`, freed with this object."""

    def __init__(self, kind: str, maker: str, *arguments: Any) -> None:
        self._as_parameter_ = c_void_p()
        self._free = getattr(lib, f"stk_{kind}_free")
        call(maker, *arguments, byref(self._as_parameter_))

    def __del__(self) -> None:
        self._free(self._as_parameter_)


def options(**values: object) -> Handle:
    """Leaves out those that are None, and adds each value of a list."""
    made = Handle("options", "options_new")
    for key, value in values.items():
        for each in value if isinstance(value, list) else [value]:
            if each is not None:
                call("options_add", made, key, str(each))
    return made


def bytes_from(maker: str, *arguments: Any) -> bytes:
    made = Handle("bytes", maker, *arguments)
    return ctypes.string_at(lib.stk_bytes_data(made), lib.stk_bytes_size(made))


def new_client(**settings: object) -> Handle:
    return Handle("client", "client_new", options(**settings))


def open_table(client: Handle, path: Path | str, /, **settings: object) -> Handle:
    return Handle("table", "table_open", client, path, options(**settings), None, None)


def create_table(client: Handle, path: Path, spec: dict[str, Any]) -> Handle:
    return Handle("table", "table_create", client, path, json.dumps(spec), None, None)


def parse_filter(text: str | bytes) -> Handle:
    return Handle("filter", "filter_parse", text)


def plan(table: Handle, where: Handle | str | None = None, **settings: object) -> list[Handle]:
    condition = parse_filter(where) if where and isinstance(where, str) else where or None
    return tokens_of(Handle("scan", "scan_new", table, options(**settings), condition, None))


def plan_step(stream: Handle, start: bytes, end: bytes) -> list[Handle]:
    return tokens_of(Handle("scan", "stream_scan", stream, start, end, None))


def tokens_of(scan: Handle) -> list[Handle]:
    return [Handle("token", "scan_token", scan, i) for i in range(lib.stk_scan_token_count(scan))]


def split(client: Handle, token: Handle, parts: int) -> list[Handle]:
    made = Handle("token_list", "token_split", client, token, options(parts=parts), None)
    count = lib.stk_token_list_count(made)
    return [Handle("token", "token_list_get", made, i) for i in range(count)]


def open_scanner(client: Handle, token: Handle) -> Handle:
    return Handle("scanner", "scanner_open", client, token, None)


def drain(scanner: Handle, most_rows: int | None = None) -> int:
    """Takes batches, releasing each at once, and counts their rows."""
    batch, error, rows = ArrowArray(), c_void_p(), 0
    address, error_address, room = byref(batch), byref(error), c_int64(0)
    while rows != most_rows:
        if most_rows is not None:
            room.value = most_rows - rows
        if lib.stk_scanner_next(scanner, room, address, error_address):
            raise Failure(error)
        if not (release := batch.release):
            break
        rows += batch.length
        release(address)
    return rows


def batches(scanner: Handle) -> Iterator[Any]:
    """The scanner's pyarrow record batches."""
    import pyarrow

    stream = (c_void_p * 5)()
    call("scanner_arrow_stream", scanner, stream)
    return iter(pyarrow.RecordBatchReader._import_from_c(ctypes.addressof(stream)))


def read_table(client: Handle, tokens: Iterable[Handle]) -> Any:
    """The rows of the tokens, as one pyarrow table."""
    import pyarrow

    scanners = (open_scanner(client, token) for token in tokens)
    return pyarrow.Table.from_batches([batch for each in scanners for batch in batches(each)])


def counters(scanner: Handle) -> dict[str, int]:
    indices = map(c_size_t, range(lib.stk_counter_count()))
    return {lib.stk_counter_name(i).decode(): lib.stk_scanner_counter(scanner, i) for i in indices}


def exported(data: Any) -> tuple[Any, Any]:
    """The C schema and array of a pyarrow array or record batch, as arguments."""
    schema, array = (c_void_p * 9)(), ArrowArray()
    data._export_to_c(ctypes.addressof(array), ctypes.addressof(schema))
    return schema, byref(array)


def stage(table: Handle, rows: Iterable[Any], **settings: object) -> bytes:
    """Of pyarrow record batches."""
    writer = Handle("writer", "writer_new", table, options(**settings), None)
    for batch in rows:
        call("writer_write", writer, *exported(batch))
    return bytes_from("writer_stage", writer)


def stages_of(*staged: bytes) -> Handle:
    stages = Handle("stages", "stages_new")
    for each in staged:
        call("stages_add", stages, each)
    return stages


def commit(table: Handle, *staged: bytes, **settings: object) -> Handle:
    return Handle("commit", "table_commit", table, stages_of(*staged), options(**settings), None)


def write(table: Handle, rows: Iterable[Any], **settings: object) -> None:
    commit(table, stage(table, rows, **settings))
