"""host.py LIBRARY TABLE STEP...: takes the steps in order, printing a line for each."""

import ctypes
import os
import sys
from ctypes import byref, c_size_t, c_void_p


def scantoken_streams(library, table):
    """The address of an Arrow stream for each token of the table."""
    stk = ctypes.CDLL(library)
    stk.stk_scan_token_count.restype = c_size_t

    def new(function, *arguments):
        handle = c_void_p()
        assert function(*arguments, byref(handle), None) == 0, function.__name__
        return handle

    uri = table.encode()
    client = new(stk.stk_client_new, None)
    opened = new(stk.stk_table_open, client, uri, c_size_t(len(uri)), None, None, None)
    scan = new(stk.stk_scan_new, opened, None, None, None)
    for index in range(stk.stk_scan_token_count(scan)):
        token = new(stk.stk_scan_token, scan, c_size_t(index))
        scanner = new(stk.stk_scanner_open, client, token, None)
        stream = (c_void_p * 5)()
        assert stk.stk_scanner_arrow_stream(scanner, stream, None) == 0
        yield ctypes.addressof(stream)


def read_alone(library, table):
    """Counts rows with ctypes alone, by the layout of Arrow's C structs."""
    rows = 0
    for stream in scantoken_streams(library, table):
        get_next = ctypes.CFUNCTYPE(ctypes.c_int, c_void_p, c_void_p)(
            (c_void_p * 5).from_address(stream)[1]
        )
        batch = (ctypes.c_int64 * 10)()
        while True:
            assert get_next(stream, batch) == 0
            length, release = batch[0], batch[8]
            if not release:
                break
            rows += length
            ctypes.CFUNCTYPE(None, c_void_p)(release)(batch)
    return rows


def import_pyarrow(flags):
    sys.setdlopenflags(os.RTLD_NOW | flags)
    import pyarrow.parquet

    return pyarrow.__version__


def compare(library, table):
    import pyarrow
    import pyarrow.parquet

    streams = scantoken_streams(library, table)
    parts = [pyarrow.RecordBatchReader._import_from_c(stream).read_all() for stream in streams]
    return pyarrow.concat_tables(parts).to_pydict() == pyarrow.parquet.read_table(table).to_pydict()


library, table, *steps = sys.argv[1:]
actions = {
    "read": lambda: read_alone(library, table),
    "import": lambda: import_pyarrow(os.RTLD_LOCAL),
    "import-global": lambda: import_pyarrow(os.RTLD_GLOBAL),
    "compare": lambda: compare(library, table),
}
for step in steps:
    print(actions[step]())
