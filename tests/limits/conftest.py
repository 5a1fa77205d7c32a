import jobs
import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet
import pytest
from caps import works
from outside import Sandbox

ROWS = {
    "id": list(range(-5, 95)),
    "n": [None if i % 10 == 0 else i * 3 for i in range(-5, 95)],
    "name": [f"name-{i}" for i in range(-5, 95)],
}


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """ROWS in each format. No test changes them."""
    folder = tmp_path_factory.mktemp("samples")
    pa.parquet.write_table(pa.table(ROWS), folder / "parquet")
    pa.orc.write_table(pa.table(ROWS), folder / "orc")
    columns = {"id": "int64", "n": "int64", "name": "string"}
    hashed = [{"columns": ["id"], "buckets": 2}]
    works(lambda: jobs.write(jobs.create(folder / "tablets", columns, hash=hashed), ROWS))
    return folder


@pytest.fixture(params=["parquet", "orc", "tablets"])
def sample(request, samples):
    return samples / request.param


@pytest.fixture(params=["parquet", "tablets"])
def sample_of_each_work(request, samples):
    """For costly tests of what Parquet and ORC tables share."""
    return samples / request.param


@pytest.fixture
def box(tmp_path):
    return Sandbox(tmp_path)
