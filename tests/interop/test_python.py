"""The Python example, which reads tokens through ctypes."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from samples import ROWS, assert_same

EXAMPLE = Path(__file__).parents[2] / "examples/python/read_token.py"
LIBRARY = f"{os.environ['SCANTOKEN_PREFIX']}/lib/libscantoken.so.1"


def open_token(token):
    return runpy.run_path(EXAMPLE)["open_token"](LIBRARY, token)


def test_the_values_read_are_those_written(driver, sample):
    (token,) = driver("c").plan(sample.path, "id < 200", batch_rows=77)
    assert_same(open_token(token).read_all(), sample.rows.slice(0, 200))


def test_a_damaged_token_raises_with_its_status():
    with pytest.raises(RuntimeError, match="^INVALID_TOKEN: "):
        open_token("AAAA")


def test_the_program_counts_rows(driver, parquet_sample):
    tokens = "\n\n".join(driver("c").plan(parquet_sample.path, split_size=8192))
    output = subprocess.check_output([sys.executable, EXAMPLE, LIBRARY], input=tokens, text=True)
    assert output == f"{ROWS}\n"
