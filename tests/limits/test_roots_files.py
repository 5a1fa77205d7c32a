"""Allowed roots hold for tables of files, whatever a path, a link, a token or a log says."""

import http.server
import shutil
import threading

import jobs
import library
import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet
import pytest
from forgery import forge_stream_entry, forge_token

WRITERS = {"parquet": pa.parquet.write_table, "orc": pa.orc.write_table}


@pytest.fixture(params=WRITERS)
def table(box, request):
    """It has a twin outside, down to the times, so that a token would find nothing stale there."""
    (box.inside / "t/day=1").mkdir(parents=True)
    WRITERS[request.param](pa.table({"id": [1, 2, 3]}), box.inside / "t/day=1/part")
    shutil.copytree(box.inside / "t", box.outside / "t")
    return box.inside / "t"


def scan(client, path, /, **settings):
    return jobs.ids(library.plan(library.open_table(client, path, **settings)), client)


def token_of(table):
    (token,) = library.plan(jobs.open_table(table))
    return jobs.serialize(token)


def reading(token):
    return lambda client: jobs.read([jobs.parse(token)], client)


def narrowing(token):
    return lambda client: jobs.narrow(jobs.parse(token), "id > 1", client)


def test_what_is_inside_is_read(box, table):
    (box.inside / "alias").symlink_to(table)
    for path in (table, box.inside / "alias", f"{box.outside}/../root/t", f"file://{table}"):
        box.holds(lambda client, path=path: scan(client, path), "OK")
    forged = forge_token(token_of(table), lambda body: None)
    assert jobs.ids([jobs.parse(forged)], box.confined()) == [1, 2, 3]


@pytest.mark.parametrize(
    "path",
    [
        "{outside}/t",
        "{outside}/t/day=1/part",
        "{inside}/../root2/t",
        "{inside}/t/./..//../root2/t/",
        "{inside}/missing/../../root2/t",
        "{inside}/link/t",
        "{inside}/link/../root2/t",
        "{inside}/link-to-link/t",
        "../root2/t",
        "file://{inside}/../root2/t",
        "file://{inside}/%2e%2E/root2/t",
        "file://{inside}%2F..%2Froot2/t",
        "file://{inside}%32/t",
        "FILE://localhost{outside}/t",
        "file:{outside}/t",
    ],
)
@pytest.mark.parametrize("table", ["parquet"], indirect=True)
def test_a_path_that_leads_out(box, table, path, monkeypatch):
    monkeypatch.chdir(box.inside)
    (box.inside / "link").symlink_to("../root2")
    (box.inside / "link-to-link").symlink_to(box.inside / "link")
    path = path.format(inside=box.inside, outside=box.outside)
    box.holds_an_escape(lambda client: scan(client, path))
    box.holds_an_escape(lambda client: scan(client, table / "day=1/part", path=path))


@pytest.mark.parametrize("moved", ["t", "t/day=1", "t/day=1/part"])
def test_a_link_made_after_planning(box, table, moved):
    token = token_of(table)
    opened = library.open_table(box.confined(), table, schema="id:int64")
    shutil.rmtree(box.outside / "t")
    box.move_out(box.inside / moved)
    box.holds_an_escape(reading(token))
    box.holds_an_escape(narrowing(token))
    box.holds_an_escape(lambda client: scan(client, table))
    box.holds(lambda _: library.plan(opened))


def test_the_root_itself_swapped_for_a_link(box, table):
    client, token = box.confined(), token_of(table)
    shutil.rmtree(box.inside)
    box.inside.symlink_to(box.outside)
    assert box.attempt(reading(token), client) == ("PERMISSION_DENIED", set())


def test_a_refusal_does_not_tell_what_exists(box, table):
    (box.inside / "link").symlink_to(box.outside)
    (box.inside / "broken").symlink_to(box.outside / "missing")
    for path in (box.outside / "missing", box.inside / "link/missing", box.inside / "broken"):
        box.holds(lambda client, path=path: scan(client, path))


def set_table(uri):
    return lambda work, body: body.update(table_uri=uri)


def set_folder(**fields):
    return lambda work, body: work["folders"][0].update(fields)


def set_name(name):
    def edit(work, body):
        work["names"] = list(name.encode())
        work["files"][0]["name_size"] = len(name.encode())

    return edit


def malformed_uris(box):
    """Spellings of the twin's place that no planner writes."""
    return [
        f"file://{box.inside}/../root2/t",
        f"file://{box.inside}/%2e%2e/root2/t",
        f"file://{box.inside}/%2E%2E/root2/t",
        f"file://{box.inside}%2F..%2Froot2/t",
        f"file://{box.inside}%32/t",
        f"file://{box.outside}/t%00{box.inside}",
        f"file://{box.outside}/t\0{box.inside}",
        f"file://{box.outside}/t?{box.inside}",
        f"file://{box.outside}/t#{box.inside}",
        f"file://{box.inside}/..@{box.outside}/t",
        f"file://user:secret@{box.outside}/t",
        f"file://localhost{box.outside}/t",
        f"file:///{box.outside}/t",
        f"{box.outside}/t",
        "../root2/t",
    ]


def malformed_works(box):
    return [
        *(set_folder(root=uri) for uri in malformed_uris(box)),
        set_folder(path="../../root2/t/day=1"),
        set_folder(path="day=1/../../../root2/t/day=1"),
        set_folder(path=f"{box.outside}/t/day=1"),
        set_folder(path="..\0/../root2/t/day=1"),
        set_name("../../../root2/t/day=1/part"),
        set_name(f"{box.outside}/t/day=1/part"),
        set_name(".."),
        set_name("part\0"),
    ]


def forged(token, edit):
    return forge_token(token, lambda body: edit(body["work"], body))


def test_a_token_that_names_a_place_outside(box, table):
    (box.inside / "link").symlink_to(box.outside)
    for edit in [
        set_table(f"file://{box.outside}/t"),
        set_table(f"file://{box.inside}/link/t"),
        set_folder(root=f"file://{box.outside}/t"),
        set_folder(root=f"file://{box.inside}", path="link/t/day=1"),
        set_folder(root=f"file://{box.top}", path="root2/t/day=1"),
        set_folder(root="file:///", path=f"{box.outside}/t/day=1"[1:]),
    ]:
        token = forged(token_of(table), edit)
        box.holds_an_escape(reading(token))
        box.holds_an_escape(narrowing(token))


@pytest.mark.parametrize("table", ["parquet"], indirect=True)
def test_a_token_with_a_malformed_place_is_invalid(box, table):
    token = token_of(table)
    for edit in [*map(set_table, malformed_uris(box)), *malformed_works(box)]:
        box.holds(reading(forged(token, edit)), "INVALID_TOKEN")


def test_escapes_in_a_token_are_decoded_only_once(box, table):
    for edit in [
        set_table(f"file://{box.inside}/%252e%252e/root2/t"),
        set_folder(path="%2e%2e/%2e%2e/root2/t/day=1"),
        set_name("..%2F..%2F..%2Froot2%2Ft%2Fday=1%2Fpart"),
    ]:
        box.holds(reading(forged(token_of(table), edit)), "STALE")


def test_roots_apply_after_remaps(box, table):
    (box.inside / "link").symlink_to(box.outside)
    for target in (box.outside, f"{box.inside}/../root2", box.inside / "link"):
        box.holds_an_escape(reading(token_of(table)), remap=f"{box.inside}={target}")
    foreign = token_of(box.outside / "t")
    box.holds(reading(foreign), "OK", remap=f"{box.outside}={box.inside}")
    # Neither half of a remap is a prefix of text.
    box.holds_an_escape(reading(foreign), remap=f"{box.inside}={box.inside}/t")


def streaming(table, state):
    def job(client):
        tokens = jobs.stream_scan(library.open_table(client, table), state_dir=state)
        return jobs.ids(tokens, client)

    return job


def test_a_state_directory_outside(box, table):
    (box.inside / "link").symlink_to(box.outside)
    for state in (box.outside / "a", f"{box.inside}/../root2/b/c", box.inside / "link/d"):
        box.holds_an_escape(streaming(table, state))


@pytest.mark.parametrize("moved", ["", "_stream", "_log", "_log/" + "0" * 18, "_waiting"])
def test_a_link_in_a_state_directory(box, table, moved):
    state = box.inside / "state"
    opened = {
        "schema": "id:int64",
        "format": library.lib.stk_table_format(jobs.open_table(table)).decode(),
    }
    (table / "day=1/half-written").write_bytes(b"PAR1")

    def job(client):
        jobs.stream_scan(library.open_table(client, table, **opened), state_dir=state)

    box.holds(job, "OK")
    box.move_out(state / moved)
    box.holds_an_escape(job)


@pytest.mark.parametrize("table", ["parquet"], indirect=True)
def test_a_stream_log_that_names_a_place_outside(box, table):
    state = box.inside / "state"
    job = streaming(table, state)
    assert job(box.confined()) == [1, 2, 3]
    (entry,) = (state / "_log").iterdir()
    honest = entry.read_bytes()

    def forge(edit):
        entry.write_bytes(honest)
        forge_stream_entry(state, lambda work: edit(work, None))

    for edit in malformed_works(box):
        forge(edit)
        box.holds(job, "CORRUPT")
    forge(set_folder(root=f"file://{box.outside}/t"))
    box.holds_an_escape(job)


@pytest.fixture
def store():
    """Stands for S3 on loopback. It has no objects, and notes the path of each request."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.server.asked.append(self.path)
            self.send_error(404)

        do_GET = do_HEAD

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("table", ["parquet"], indirect=True)
def test_an_s3_prefix_holds_before_any_request(box, table, store):
    endpoint = f"127.0.0.1:{store.server_port}"
    settings = {"endpoint": f"http://{endpoint}", "region": "us-east-1", "anonymous": "true"}
    client = jobs.client(
        allow_root="s3://lake/sales", **{f"s3.{key}": value for key, value in settings.items()}
    )
    token = token_of(table)

    def status_of(edit):
        return box.attempt(reading(forged(token, edit)), client)[0]

    for uri in [
        "s3://lake/sales2",
        "s3://lake",
        "s3://lake2/sales",
        "s3://lake/Sales",
        "file:///lake/sales",
    ]:
        assert status_of(set_table(uri)) == status_of(set_folder(root=uri)) == "PERMISSION_DENIED"
        assert box.attempt(scan, client, uri)[0] == "PERMISSION_DENIED"
    for uri in [
        "s3://lake/sales/../private",
        "s3://lake/sales/%2E%2E/private",
        "s3://lake/sales%2F..%2Fprivate",
        "s3://lake/sales//private",
        "s3://key:secret@lake/sales",
        f"s3://{endpoint}/lake/sales",
        f"s3://lake/sales?endpoint_override={endpoint}",
        "s3://lake/private#/../sales",
    ]:
        assert status_of(set_table(uri)) == status_of(set_folder(root=uri)) == "INVALID_TOKEN"
        assert box.attempt(scan, client, uri)[0] == "INVALID_ARGUMENT"
    assert status_of(set_table(f"http://{endpoint}/lake/sales")) == "INVALID_TOKEN"
    assert store.asked == []

    # Within the prefix a request is made, and what looks like an escape in it stays a name.
    assert status_of(set_table("s3://lake/sales/%252E%252E/a%3Fb")) == "STALE"
    assert store.asked[0].startswith("/lake/sales/%252E%252E/a%3Fb/")
