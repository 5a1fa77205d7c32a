import datetime
import os

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


@pytest.fixture(autouse=True)
def in_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def sales_rows():
    ids = range(120_000)
    first = datetime.date(2026, 1, 1)
    return pa.table(
        {
            "id": list(ids),
            "day": [first + datetime.timedelta(i // 1000) for i in ids],
            "shop": [None if i % 11 == 0 else f"shop-{i % 17}" for i in ids],
            "cents": [i * 7919 % 20_000 for i in ids],
        }
    )


@pytest.fixture(scope="session")
def sales(tmp_path_factory, sales_rows):
    """Three files of four row groups, in order of id."""
    folder = tmp_path_factory.mktemp("sales")
    for i in range(3):
        pq.write_table(
            sales_rows.slice(i * 40_000, 40_000),
            folder / f"part-{i}.parquet",
            row_group_size=10_000,
            write_page_index=True,
        )
    return folder
