"""What a later release may write, made here with flatc from schemas that have more fields."""

import base64
import re

import library
import pytest
from golden import HISTORY
from library import Handle, bytes_from, call, options
from records import SCHEMAS, checksum, decode, encode, seal, unseal
from samples import assert_same

UNKNOWN_FEATURE = 1_000_000


class LaterRelease:
    """Its schemas have the field `later` at the end of every table."""

    def __init__(self, folder):
        self.folder = folder
        for schema in SCHEMAS.glob("*.fbs"):
            text = re.sub(r"(?ms)^(table .*?)^}", r"\1  later: string;\n}", schema.read_text())
            (folder / schema.name).write_text(re.sub(r" \(nested_flatbuffer.*\)", "", text))

    def rewrite(self, kind, data, **changes):
        """Each change is a new value, or a function of the old one."""
        record = decode(kind, data, self.folder)
        for name, change in changes.items():
            record[name] = change(record.get(name)) if callable(change) else change
        return encode(kind, record, self.folder)

    def token(self, text, **changes):
        envelope = decode("token.Token", base64.b64decode(text), self.folder)
        body = self.rewrite("token.Body", envelope["body"], **changes)
        envelope.update(body=list(body), checksum=checksum(body), later="envelope")
        return base64.b64encode(encode("token.Token", envelope, self.folder)).decode()

    def sealed(self, path, kind, **changes):
        path.write_bytes(seal(self.rewrite(kind, unseal(path.read_bytes()), **changes)))

    def head(self, golden, **changes):
        path = max((golden.data / "history/_tablets/roots").glob("*.root"))
        self.sealed(path, "manifest.Root", **changes)

    def stage(self, path, **changes):
        self.sealed(path, "stage.Stage", **changes)


@pytest.fixture
def later(tmp_path_factory):
    return LaterRelease(tmp_path_factory.mktemp("later"))


def assert_needs_upgrade(result):
    assert result.returncode == 1
    assert "NEEDS_UPGRADE" in result.stdout + result.stderr


@pytest.mark.parametrize("name, format", [("parquet-narrowed", "files"), ("bounds", "tablets")])
def test_a_token_with_unknown_optional_fields_runs(golden, each_driver, later, name, format):
    def extended(table):
        return {**table, "later": "inner"}

    def work(old):
        return list(later.rewrite(f"{format}.Work", old, later="work"))

    hint = {"host": "w9", "role": 77, "later": "hint"}
    changes = dict(later="body", projection=extended, work=work, replicas=[hint])
    tokens = [later.token(token, **changes) for token in golden.tokens[name]]
    for word in (b"envelope", b"body", b"inner", b"work", b"hint"):
        assert word in base64.b64decode(tokens[0])
    assert_same(each_driver.read(tokens)[0], golden.rows(name))


@pytest.mark.parametrize(
    "changes",
    [
        # A feature may give any field another meaning, so it must be noticed before they are.
        {"required_features": [UNKNOWN_FEATURE], "batch_rows": -1, "work": [1, 2, 3]},
        {"format": "later"},
    ],
)
def test_a_token_with_an_unknown_feature_needs_an_upgrade(golden, each_driver, later, changes):
    token = later.token(golden.tokens["parquet"][0], **changes)
    assert_needs_upgrade(each_driver.attempt("read", golden.folder / "out", tokens=[token]))


def test_a_table_and_a_stage_with_unknown_optional_fields_work(golden, each_driver, later):
    stages = [golden.folder / f"{name}.stage" for name in ("upsert", "delete")]
    later.head(golden, later="root")
    later.stage(stages[0], later="stage")
    each_driver.run("commit", HISTORY, *stages)
    rows, _ = each_driver.read(each_driver.plan(HISTORY))
    assert_same(rows.sort_by("id"), golden.rows("after-stages"))


def test_a_table_with_an_unknown_read_feature_needs_an_upgrade(golden, each_driver, later):
    later.head(golden, read_features=[UNKNOWN_FEATURE], rows=-1)
    assert_needs_upgrade(each_driver.attempt("plan", HISTORY, ""))
    out = golden.folder / "out"
    assert_needs_upgrade(each_driver.attempt("read", out, tokens=golden.tokens["latest"]))


def test_a_table_with_an_unknown_write_feature_is_only_read(golden, each_driver, later):
    later.head(golden, write_features=[UNKNOWN_FEATURE])
    assert_needs_upgrade(each_driver.attempt("commit", HISTORY, golden.folder / "upsert.stage"))
    rows, _ = each_driver.read(each_driver.plan(HISTORY))
    assert_same(rows.sort_by("id"), golden.rows("before-stages"))


def test_a_stage_with_an_unknown_feature_needs_an_upgrade(golden, each_driver, later):
    later.stage(golden.folder / "upsert.stage", required_features=[UNKNOWN_FEATURE])
    assert_needs_upgrade(each_driver.attempt("commit", HISTORY, golden.folder / "upsert.stage"))


CHANGES = {
    "stage": lambda table, _: Handle("writer", "writer_new", table, None, None),
    "abort": lambda table, stages: call("table_abort", table, stages, None),
    "delete": lambda table, _: Handle(
        "commit", "table_delete", table, library.parse_filter("id = 1"), None, None
    ),
    "alter": lambda table, _: Handle(
        "commit", "table_alter", table, '{"action": "drop-column", "name": "added"}', None
    ),
    "compact": lambda table, _: bytes_from("table_compact", table, None, None),
    "repair": lambda table, _: bytes_from("table_repair", table, None, None),
    "expire": lambda table, _: bytes_from("table_expire", table, options(older_than="0s"), None),
    "drop": lambda table, _: call("table_drop", table, None),
}


@pytest.mark.parametrize("change", CHANGES)
def test_an_unknown_write_feature_stops_every_change(golden, later, change):
    def contents():
        files = (path for path in golden.data.rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in files}

    table = library.open_table(golden.client, HISTORY)
    stages = library.stages_of((golden.folder / "upsert.stage").read_bytes())
    later.head(golden, write_features=[UNKNOWN_FEATURE])
    before = contents()
    with pytest.raises(library.Failure, match=f"NEEDS_UPGRADE.* needs feature {UNKNOWN_FEATURE}"):
        CHANGES[change](table, stages)
    assert contents() == before
