"""Whole jobs on the installed library, each with a client of its own unless it is given one."""

import ctypes
import json
from ctypes import c_int32, c_void_p

import library
import pyarrow as pa
from library import Handle, call, lib

lib.stk_table_format.restype = ctypes.c_char_p
lib.stk_token_data.restype = c_void_p
lib.stk_token_size.restype = ctypes.c_size_t

EQUAL, IN, LIKE = 1, 8, 11


def client(**settings):
    return library.new_client(threads=2, **settings)


def open_table(path, **settings):
    return library.open_table(client(), path, **settings)


def spec_of(columns, key=("id",), **more):
    listed = [{"name": name, "type": kind} for name, kind in columns.items()]
    return {"columns": listed, "primary_key": list(key), **more}


def create(path, columns, key=("id",), **more):
    return library.create_table(client(), path, spec_of(columns, key, **more))


def write(table, columns, **settings):
    library.write(table, [pa.record_batch(columns)], **settings)


def alter(table, changes):
    text = changes if isinstance(changes, str) else json.dumps(changes)
    Handle("commit", "table_alter", table, text, None)


def upkeep(table, action, **settings):
    return json.loads(
        library.bytes_from(f"table_{action}", table, library.options(**settings), None)
    )


def describe(table):
    return json.loads(library.bytes_from("table_describe", table, None))


def serialize(token):
    return ctypes.string_at(lib.stk_token_data(token), lib.stk_token_size(token))


def parse(data):
    return Handle("token", "token_parse", data)


def narrow(token, where, reader=None):
    condition = library.parse_filter(where) if isinstance(where, str) else where
    return Handle("token", "token_narrow", reader or client(), token, condition, None)


def checkpoint(token, after_rows):
    scanner = library.open_scanner(client(), token)
    library.drain(scanner, after_rows)
    return Handle("token", "scanner_checkpoint", scanner)


def read(tokens, reader=None):
    """The rows of tokens that have been through their serialized form."""
    reader, rows = reader or client(), []
    for token in tokens:
        scanner = library.open_scanner(reader, parse(serialize(token)))
        try:
            rows += [row for batch in library.batches(scanner) for row in batch.to_pylist()]
        except (pa.ArrowException, OSError):
            library.drain(scanner)  # It fails again, with its status.
            raise
    return rows


def ids(tokens, reader=None):
    return sorted(row["id"] for row in read(tokens, reader))


def scan(path, where=None, **settings):
    return read(library.plan(open_table(path), where, **settings))


def scan_ids(path, where=None, **settings):
    return sorted(row["id"] for row in scan(path, where, **settings))


def stream_scan(table, where=None, **settings):
    """The tokens for all that a new stream has to give."""
    stream = Handle("stream", "stream_new", table, library.options(**settings), where, None)
    start = library.bytes_from("stream_initial_offset", stream, None)
    end = library.bytes_from("stream_next_offset", stream, start, None, None)
    planned = Handle("scan", "stream_scan", stream, start, end, None)
    call("stream_commit", stream, end, None)
    count = lib.stk_scan_token_count(planned)
    return [Handle("token", "scan_token", planned, i) for i in range(count)]


def values_of(*arrays):
    values = Handle("values", "values_new")
    for array in arrays:
        call("values_add_array", values, *library.exported(array))
    return values


def predicate(column, operator, values):
    return Handle("filter", "filter_predicate", column, c_int32(operator), values)


def connect(connective, *filters):
    pointers = (c_void_p * len(filters))(*(each._as_parameter_ for each in filters))
    return Handle("filter", f"filter_{connective}", pointers, len(filters))
