"""read_token.py LIBRARY: counts the rows of the tokens on standard input, through pyarrow.

LIBRARY is the path of libscantoken.so.1.
"""

import ctypes
import sys
from ctypes import byref, c_char_p, c_size_t, c_void_p

import pyarrow


class ArrowStream:
    """Hands a `struct ArrowArrayStream` to pyarrow, which then owns its contents."""

    def __init__(self) -> None:
        self.struct = (c_void_p * 5)()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        signature = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, c_char_p, c_void_p)
        new_capsule = signature(("PyCapsule_New", ctypes.pythonapi))
        return new_capsule(self.struct, b"arrow_array_stream", None)


def open_token(library: str, text: str) -> pyarrow.RecordBatchReader:
    """The batches of a token, given in its text form."""
    stk = ctypes.CDLL(library)
    stk.stk_status_name.restype = stk.stk_error_message.restype = c_char_p
    client, token, scanner, error = c_void_p(), c_void_p(), c_void_p(), c_void_p()

    def check(status: int) -> None:
        if status != 0:
            name, message = stk.stk_status_name(status), stk.stk_error_message(error)
            raise RuntimeError(f"{name.decode()}: {message.decode()}")

    data, stream = text.encode(), ArrowStream()
    try:
        check(stk.stk_client_new(None, byref(client), byref(error)))
        check(stk.stk_token_parse_text(data, c_size_t(len(data)), byref(token), byref(error)))
        check(stk.stk_scanner_open(client, token, None, byref(scanner), byref(error)))
        check(stk.stk_scanner_arrow_stream(scanner, stream.struct, byref(error)))
        return pyarrow.RecordBatchReader.from_stream(stream)
    finally:  # The stream keeps what it needs.
        stk.stk_error_free(error)
        stk.stk_scanner_free(scanner)
        stk.stk_token_free(token)
        stk.stk_client_free(client)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    readers = (open_token(sys.argv[1], text) for text in sys.stdin.read().split())
    print(sum(batch.num_rows for reader in readers for batch in reader))
