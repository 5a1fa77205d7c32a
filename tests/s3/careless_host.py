"""Reads a batch from S3 through the C ABI, and exits without freeing anything."""

import ctypes
import json
import os
import signal
import sys
import threading
import time
from pathlib import Path

UNSUPPORTED = 4


def dispositions():
    """Of the standard signals: the C library takes two others for its own threads."""
    lines = Path("/proc/self/status").read_text().splitlines()
    masks = [line.split()[1] for line in lines if line.startswith(("SigIgn", "SigCgt"))]
    return [int(mask, 16) & (2**31 - 1) for mask in masks]


def text(value):
    return value.encode(), ctypes.c_size_t(len(value))


def make(function, *arguments):
    handle = ctypes.c_void_p()
    assert function(*arguments, ctypes.byref(handle), None) == 0
    return handle


def main(path, token_text, settings, ending):
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    before = dispositions()
    library = ctypes.CDLL(path)
    options = make(library.stk_options_new)
    for key, value in json.loads(settings).items():
        assert library.stk_options_add(options, *text(key), *text(value), None) == 0
    client = make(library.stk_client_new, options)
    token = make(library.stk_token_parse_text, *text(token_text))

    def read_a_batch():
        scanner, array = ctypes.c_void_p(), ctypes.create_string_buffer(80)
        status = library.stk_scanner_open(client, token, None, ctypes.byref(scanner), None)
        return status or library.stk_scanner_next(scanner, ctypes.c_int64(0), array, None)

    def keep_reading():
        while True:
            read_a_batch()

    assert read_a_batch() == 0
    assert dispositions() == before
    if ending == "reading":
        threading.Thread(target=keep_reading, daemon=True).start()
        time.sleep(0.2)
    if ending == "forked":
        if os.fork() == 0:
            client = make(library.stk_client_new, options)
            os._exit(read_a_batch())
        assert os.waitstatus_to_exitcode(os.wait()[1]) == UNSUPPORTED
        assert read_a_batch() == 0


if __name__ == "__main__":
    main(*sys.argv[1:])
