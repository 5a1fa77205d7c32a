"""Runs a job in a forked child, under caps on its memory, CPU time and stack.

A child may use the filters and tokens of its parent, but must make its own client.
"""

import ctypes
import math
import os
import re
import resource
import signal
import sys
import threading
import traceback
from pathlib import Path

import pytest
from library import Failure

libc = ctypes.CDLL(None)
PR_SET_THP_DISABLE = 41
MIB = 1 << 20
STACK_BYTES = 256 << 10
# Allocators and threads reserve much that they never touch. So the kernel's cap only stops a
# runaway, and the resident peak is what is held to the figure given.
RESERVED_BYTES = 1536 * MIB


def memory_bytes(name):
    return int(re.search(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) << 10


def set_cap(kind, most):
    resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))


def run_capped(job, mib, seconds, outcome):
    # With huge pages the peak would vary from machine to machine.
    libc.prctl(PR_SET_THP_DISABLE, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    set_cap(resource.RLIMIT_CORE, 0)
    set_cap(resource.RLIMIT_CPU, math.ceil(seconds))
    set_cap(resource.RLIMIT_DATA, memory_bytes("VmData") + mib * MIB + RESERVED_BYTES)
    before = memory_bytes("VmRSS")
    try:
        job()
        grown = (memory_bytes("VmHWM") - before) // MIB
        print(f"took {grown} of {mib} MiB and {sum(os.times()[:2]):.2f} of {seconds} s", flush=True)
        assert grown <= mib, f"the job took {grown} MiB, over its cap of {mib}"
        outcome.append("done")
    except BaseException:
        print(traceback.format_exc()[-5000:], file=sys.stderr, flush=True)


def works(job, mib=128, seconds=5):
    """`job` must return within the caps. That on time is at least five times what it needs."""
    libc.malloc_trim(0)  # The child would reuse this memory unseen.
    if (child := os.fork()) == 0:
        outcome = []
        threading.stack_size(STACK_BYTES)
        thread = threading.Thread(target=run_capped, args=(job, mib, seconds, outcome))
        thread.start()
        thread.join()
        os._exit(0 if outcome else 1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code != 0:
        pytest.fail(signal.strsignal(-code) if code < 0 else "see standard error", pytrace=False)


def refused(job, naming, status="LIMIT_EXCEEDED", mib=128, seconds=2):
    """`job` must fail within the caps, with a short message in which `naming` is found."""

    def expect():
        with pytest.raises(Failure, match=f"(?s)^{status}: .*{naming}") as failure:
            job()
        assert len(str(failure.value)) < 1000

    works(expect, mib, seconds)
