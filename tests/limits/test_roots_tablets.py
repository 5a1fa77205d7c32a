"""Allowed roots hold for every operation on a `tablets` table, whatever its folder holds."""

import contextlib
import shutil

import jobs
import library
import pyarrow as pa
import pytest
from forgery import definition_of, first_in, forge_token, head_of
from library import Handle, bytes_from, call
from records import checksum, decode, encode, seal, unseal

COLUMNS = {"id": "int64", "n": "int64"}


def rows(*ids):
    return pa.record_batch({"id": ids, "n": ids})


class Scene:
    """A table with a history, a hold and an open stage, which can be put back as it was."""

    def __init__(self, box, replicated):
        self.box = box
        self.path = box.inside / "t"
        nodes = [{"host": name, "uri": str(box.inside / name)} for name in ("w1", "w2")]
        table = jobs.create(
            self.path, COLUMNS, **({"nodes": nodes, "replicas": 2} if replicated else {})
        )
        library.write(table, [rows(1, 2, 3)])
        jobs.upkeep(table, "expire", older_than="0s")
        library.write(table, [rows(4, 2), rows(0)], mode="upsert", buffer_size=1)
        bytes_from("table_hold", table, "kept", None, None)
        self.staged = library.stage(table, [rows(8, 9)])
        (self.token,) = library.plan(table)
        self.tablet = jobs.describe(table)["tablets"][0]["id"]
        self.saved = box.top / "saved"
        shutil.copytree(box.inside, self.saved)

    def restore(self):
        shutil.rmtree(self.box.inside)
        shutil.rmtree(self.box.outside)
        shutil.copytree(self.saved, self.box.inside)
        self.box.outside.mkdir()

    def operations(self, client, table):
        node = {"host": "w3", "uri": str(self.box.inside / "w3")}
        where = library.parse_filter("n = 2")
        return {
            "open": lambda: library.open_table(client, self.path),
            "read": lambda: jobs.read([self.token], client),
            "split": lambda: library.split(client, self.token, 2),
            "narrow": lambda: jobs.narrow(self.token, "n > 1", client),
            "stream": lambda: jobs.read(jobs.stream_scan(table, start=2, hold="reader"), client),
            "describe": lambda: jobs.describe(table),
            "history": lambda: bytes_from("table_history", table, None),
            "write": lambda: library.write(
                table, [rows(3, 1), rows(0)], mode="upsert", buffer_size=1
            ),
            "commit": lambda: library.commit(table, self.staged),
            "abort": lambda: call("table_abort", table, library.stages_of(self.staged), None),
            "delete": lambda: Handle("commit", "table_delete", table, where, None, None),
            "split-tablet": lambda: jobs.alter(
                table, {"action": "split-tablet", "id": self.tablet}
            ),
            "add-node": lambda: jobs.alter(table, {"action": "add-node", "node": node}),
            "hold": lambda: bytes_from("table_hold", table, "kept", None, None),
            "release": lambda: call("table_release_hold", table, "kept", None),
            "compact": lambda: jobs.upkeep(table, "compact"),
            "repair": lambda: jobs.upkeep(table, "repair"),
            "expire": lambda: jobs.upkeep(table, "expire", older_than="0s"),
            "drop": lambda: call("table_drop", table, None),
        }

    def attempts(self, tamper, new_client, names=None):
        """Each operation's name, status and touches, on a table tampered with once it is open."""
        is_spent = True
        for name in names or self.operations(None, None):
            if is_spent:
                self.restore()
                client = new_client()
                table = library.open_table(client, self.path)
                tamper()
            yield name, *self.box.attempt(self.operations(client, table)[name])
            is_spent = name not in ("open", "read", "split", "narrow", "describe", "history")

    def statuses(self, tamper, names=None):
        """With a confined client, no operation may touch anything outside."""
        outcomes = list(self.attempts(tamper, self.box.confined, names))
        assert [(name, touched) for name, _, touched in outcomes if touched] == []
        return {name: status for name, status, _ in outcomes}

    def escapes_if_unconfined(self, tamper):
        return any(touched for _, _, touched in self.attempts(tamper, jobs.client))


@pytest.mark.parametrize("replicated", [False, True])
def test_every_operation_works_inside(box, replicated):
    assert set(Scene(box, replicated).statuses(lambda: None).values()) == {"OK"}


@pytest.mark.parametrize(
    ("pattern", "denied"),
    [
        ("t", "read"),
        ("t/_tablets", "read"),
        ("t/_tablets/head", None),
        ("t/_tablets/oldest", "read"),
        ("t/_tablets/lock", "commit"),
        ("t/_tablets/upkeep-lock", "drop"),
        ("t/_tablets/roots", "read"),
        ("t/_tablets/roots/*", "read"),
        ("t/_tablets/segments", "read"),
        ("t/_tablets/segments/*", "read"),
        ("t/_tablets/holds", "hold"),
        ("t/_tablets/holds/*", "expire"),
        ("t/_tablets/leases", "abort"),
        ("t/_tablets/leases/*", "commit"),
        ("t/_tablets/spills", "write"),
        ("t/data", "write"),
        ("t/data/*", "read"),
        ("w1", "write"),
        ("w1/*", "repair"),
        ("w1/*/*", None),
    ],
)
def test_links_to_outside(box, pattern, denied):
    scene = Scene(box, replicated=pattern.startswith("w1"))

    def tamper():
        for path in list(box.inside.glob(pattern)):
            box.move_out(path)

    statuses = scene.statuses(tamper)
    assert set(statuses.values()) <= {"OK", "PERMISSION_DENIED"}, statuses
    assert denied is None or statuses[denied] == "PERMISSION_DENIED"
    assert scene.escapes_if_unconfined(tamper)


def test_links_among_what_is_swept_are_not_followed(box):
    scene = Scene(box, replicated=False)

    def tamper():
        (box.outside / "victim").write_text("kept")
        for folder in ("data", "_tablets", "_tablets/segments", "_tablets/spills"):
            (scene.path / folder / f"s{'0' * 32}-0.parquet").symlink_to(box.outside)
            (scene.path / folder / ".tmp-0").symlink_to(box.outside / "victim")

    assert set(scene.statuses(tamper).values()) == {"OK"}


def test_a_broken_link_creates_nothing_outside(box):
    scene = Scene(box, replicated=False)

    def tamper():
        for name in ("lock", "upkeep-lock", "head"):
            (scene.path / "_tablets" / name).unlink()
            (scene.path / "_tablets" / name).symlink_to(box.outside / name)

    assert scene.statuses(tamper)["commit"] == "PERMISSION_DENIED"
    assert scene.escapes_if_unconfined(tamper)


@pytest.mark.parametrize("removed_in", [0, 2])
def test_a_manifest_whose_node_is_outside(box, removed_in):
    scene = Scene(box, replicated=True)
    with definition_of(scene.saved / "t") as definition:
        definition["nodes"][0].update(uri=f"file://{box.outside}/w1", removed_in=removed_in)
        definition["replicas"] = 1

    def tamper():
        (box.inside / "w1").rename(box.outside / "w1")

    statuses = scene.statuses(tamper)
    assert (statuses["read"], statuses["write"]) == ("OK", "PERMISSION_DENIED")
    assert scene.escapes_if_unconfined(tamper)


@contextlib.contextmanager
def node_uri(table):
    with definition_of(table) as definition:
        yield definition["nodes"][0], "uri"


@contextlib.contextmanager
def segment_name(table):
    with head_of(table) as root:
        yield root["tablets"], "segment"


@contextlib.contextmanager
def file_name(table):
    with first_in(table, "tablets", "manifest.Tablet") as tablet:
        yield tablet["files"][0], "name"


@contextlib.contextmanager
def changed_file_name(table):
    with first_in(table, "changes", "manifest.TabletChange") as change:
        yield change["added"][0], "name"


@contextlib.contextmanager
def segment_of_block_sums(table):
    with first_in(table, "tablets", "manifest.Tablet") as tablet:
        tablet["files"][0]["block_sums"] = {"segment": "", "size": 8}
        yield tablet["files"][0]["block_sums"], "segment"


MALFORMED = [
    (node_uri, "file://{inside}/../root2/w1"),
    (node_uri, "file://{inside}/%2E%2E/root2/w1"),
    (node_uri, "file://{outside}/w1?{inside}"),
    (node_uri, "file://user@{outside}/w1"),
    (node_uri, "../root2/w1"),
    (segment_name, "../../../../root2/t/_tablets/segments/{honest}"),
    (segment_name, "{outside}/t/_tablets/segments/{honest}"),
    (file_name, "../../../root2/{honest}"),
    (file_name, "{outside}/{honest}"),
    (file_name, "%2e%2e%2f{honest}"),
    (changed_file_name, "../../../root2/{honest}"),
    (segment_of_block_sums, "../../../../root2/victim"),
]


@pytest.mark.parametrize(("field", "text"), MALFORMED)
def test_a_manifest_with_a_malformed_place_is_corrupt(box, field, text):
    scene = Scene(box, replicated=True)
    forged = box.top / "forged"
    shutil.copytree(scene.path, forged)
    with field(forged) as (record, key):
        record[key] = text.format(inside=box.inside, outside=box.outside, honest=record[key])

    def tamper():
        shutil.copytree(box.inside, box.outside, dirs_exist_ok=True)
        for path in box.inside.glob("w1/*/*"):
            shutil.copy(path, box.outside)
        (box.outside / "victim").write_bytes(bytes(8))
        shutil.copytree(forged, scene.path, dirs_exist_ok=True)

    statuses = scene.statuses(tamper, ["read", "stream", "compact", "repair", "expire", "drop"])
    assert statuses["stream" if field is changed_file_name else "read"] == "CORRUPT"
    assert set(statuses.values()) <= {"OK", "CORRUPT"}, statuses


@pytest.mark.parametrize("name", ["../../../root2/{}", "{}/../../../../root2/victim", "{1}/{0}"])
def test_a_stage_that_names_a_file_outside_is_corrupt(box, name):
    scene = Scene(box, replicated=False)
    (lease,) = (scene.saved / "t/_tablets/leases").iterdir()
    contents = decode("stage.Contents", lease.read_bytes())
    file = contents["steps"][0]["tablets"][0]["files"][0]
    honest = file["name"]
    file["name"] = name.format(honest, box.outside)
    lease.write_bytes(encode("stage.Contents", contents))
    stage = decode("stage.Stage", unseal(scene.staged))
    stage["contents_checksum"] = checksum(lease.read_bytes())
    scene.staged = seal(encode("stage.Stage", stage))

    def tamper():
        for twin in (honest, "victim"):
            shutil.copy(scene.path / "data" / honest, box.outside / twin)

    assert scene.statuses(tamper, ["commit", "abort", "expire"])["commit"] == "CORRUPT"


def test_names_that_a_caller_gives_are_not_paths(box):
    scene = Scene(box, replicated=False)
    name = "../../../../root2/made"

    def job(client):
        table = library.open_table(client, scene.path)
        bytes_from("table_hold", table, name, None, None)
        call("table_release_hold", table, name, None)
        library.commit(table, scene.staged, writer_id=name, epoch=1)
        jobs.alter(table, {"action": "add-node", "node": {"host": name, "uri": f"{box.inside}/w"}})

    box.holds(job, "OK")


def test_a_token_whose_table_is_outside(box):
    scene = Scene(box, replicated=False)
    shutil.copytree(scene.path, box.outside / "t")
    (box.inside / "link").symlink_to(box.outside)
    changes = jobs.stream_scan(jobs.open_table(scene.path))[0]
    for honest in (scene.token, changes):
        for uri in (f"file://{box.outside}/t", f"file://{box.inside}/link/t"):
            forged = forge_token(
                jobs.serialize(honest), lambda body, uri=uri: body.update(table_uri=uri)
            )
            token = jobs.parse(forged)
            box.holds_an_escape(lambda client, token=token: jobs.read([token], client))
            box.holds_an_escape(lambda client, token=token: library.split(client, token, 2))
            box.holds_an_escape(lambda client, token=token: jobs.narrow(token, "n > 1", client))


def test_a_remap_that_leads_a_node_outside(box):
    scene = Scene(box, replicated=True)
    shutil.copytree(box.inside / "w1", box.outside / "w1")
    box.holds_an_escape(
        lambda client: library.write(library.open_table(client, scene.path), [rows(20)]),
        remap=f"{box.inside}/w1={box.outside}/w1",
    )


@pytest.mark.parametrize("place", ["{outside}/new", "{inside}/../root2/a/b", "{inside}/link/new"])
def test_no_table_or_node_is_made_outside(box, place):
    (box.inside / "link").symlink_to(box.outside)
    place = place.format(inside=box.inside, outside=box.outside)
    jobs.create(box.inside / "old", COLUMNS)

    def create(client, path, **more):
        library.create_table(client, path, jobs.spec_of(COLUMNS, **more))

    def add_node(client):
        change = {"action": "add-node", "node": {"host": "w", "uri": place + "3"}}
        jobs.alter(library.open_table(client, box.inside / "old"), change)

    box.holds_an_escape(lambda client: create(client, place))
    nodes = [{"host": "w", "uri": place + "2"}]
    box.holds_an_escape(lambda client: create(client, box.inside / "new", nodes=nodes))
    box.holds_an_escape(add_node)
