import base64
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pyarrow as pa
import pyarrow.orc as orc
import pytest
from s3_server import ACCESS_KEY, BUCKET, HOST, SECRET_KEY


def at_read(relay, number, action):
    """Runs `action` on that read from now on, counting from 1."""
    relay.requests.clear()

    def hook(request):
        if request.is_read and sum(earlier.is_read for earlier in relay.requests) == number:
            action(request)

    relay.before = hook


def count_reads(scantoken, relay, tokens):
    relay.requests.clear()
    scantoken("read", "--output", "none", stdin=tokens)
    return sum(request.is_read for request in relay.requests)


@pytest.mark.parametrize("option", ["s3.access_key", "s3.secret_key", "s3.session_token"])
def test_a_wrong_key_is_denied_and_not_repeated(scantoken, table, option):
    tokens = scantoken("plan", table.uri)
    scantoken.options[option] = "wrong-credential"
    for arguments in (["plan", table.uri], ["read"]):
        error = scantoken.fails("PERMISSION_DENIED", *arguments, stdin=tokens).stderr
        assert table.uri in error
        assert not any(secret in error for secret in ("wrong-credential", ACCESS_KEY, SECRET_KEY))


def test_a_private_bucket_is_denied_to_the_anonymous(scantoken, table):
    del scantoken.options["s3.access_key"], scantoken.options["s3.secret_key"]
    scantoken.options["s3.anonymous"] = "true"
    scantoken.fails("PERMISSION_DENIED", "plan", table.uri)


def test_tokens_hold_no_key_or_endpoint(scantoken, table):
    token = base64.b64decode(scantoken("plan", table.uri))
    assert table.uri.encode() in token
    assert not any(text.encode() in token for text in (ACCESS_KEY, SECRET_KEY, HOST))


def test_settings_come_from_aws_variables_and_files(scantoken, table, tmp_path):
    options, scantoken.options = scantoken.options, {}
    scantoken.environment["AWS_ENDPOINT_URL"] = options["s3.endpoint"]
    scantoken.environment["AWS_REGION"] = options["s3.region"]
    (tmp_path / ".aws").mkdir()
    (tmp_path / ".aws/credentials").write_text(
        f"[default]\naws_access_key_id={ACCESS_KEY}\naws_secret_access_key={SECRET_KEY}\n"
    )
    assert scantoken.ids("scan", table.uri, "--where", "id = 1") == [1]
    scantoken.environment |= {"AWS_ACCESS_KEY_ID": ACCESS_KEY, "AWS_SECRET_ACCESS_KEY": "wrong"}
    scantoken.fails("PERMISSION_DENIED", "plan", table.uri)


@pytest.mark.parametrize("uri", [f"s3://{BUCKET}/absent", "s3://absent", "s3://absent/table"])
def test_what_is_absent_is_not_found(scantoken, uri):
    assert uri in scantoken.fails("NOT_FOUND", "plan", uri).stderr


def test_an_object_replaced_or_removed_after_planning_is_stale(scantoken, server, table):
    tokens = scantoken("plan", table.uri)
    table.write(version=2)
    assert scantoken.fails("STALE", "read", "--output", "jsonl", stdin=tokens).stdout == ""
    server.put(table.key, b"short")
    scantoken.fails("STALE", "read", stdin=tokens)
    server.files.delete_file(f"{BUCKET}/{table.key}")
    scantoken.fails("STALE", "read", stdin=tokens)


def test_an_object_replaced_at_any_read_gives_none_of_its_rows(scantoken, relay, table):
    tokens = scantoken("plan", table.uri, "--columns", "version")
    for number in range(1, count_reads(scantoken, relay, tokens) + 1):
        table.write(version=1)
        tokens = scantoken("plan", table.uri, "--columns", "version")
        at_read(relay, number, lambda request: table.write(version=2))
        result = scantoken.fails("STALE", "read", "--output", "csv", stdin=tokens)
        relay.before = lambda request: None
        assert "2" not in result.stdout


@pytest.mark.parametrize("fault", [{"fail_with": 503}, {"cut_short": True}])
def test_a_passing_fault_is_retried(scantoken, relay, table, fault):
    tokens = scantoken("plan", table.uri, "--columns", "id")
    at_read(relay, 2, lambda request: vars(request).update(fault))
    assert scantoken.ids("read", stdin=tokens) == list(range(table.rows))
    assert any(request.fail_with or request.cut_short for request in relay.requests)


def test_an_error_longer_than_the_object_is_retried(scantoken, server, relay, tmp_path):
    orc.write_table(pa.table({"id": [7]}), tmp_path / "tiny.orc")
    tokens = scantoken("plan", server.upload(tmp_path, "tiny"))
    at_read(relay, 1, lambda request: vars(request).update(fail_with=503))
    assert scantoken.ids("read", stdin=tokens) == [7]
    assert [request.fail_with for request in relay.requests if request.is_read] == [503, None]


def test_a_silent_server_is_given_up_on(scantoken, relay, table):
    tokens = scantoken("plan", table.uri)
    scantoken.options |= {"s3.timeout": "1s", "s3.retries": "1"}
    finished = threading.Event()
    relay.requests.clear()
    relay.before = lambda request: finished.wait()
    scantoken.fails("IO", "read", stdin=tokens)
    finished.set()
    assert len(relay.requests) == 2


def test_a_checkpoint_outlives_the_server(scantoken, server, relay, table, tmp_path):
    tokens = scantoken("plan", table.uri)
    scantoken.options["s3.retries"] = "0"
    at_read(relay, count_reads(scantoken, relay, tokens), lambda request: server.stop())
    rest = tmp_path / "rest"
    try:
        result = scantoken.fails(
            "IO", "read", "--output", "jsonl", "--checkpoint", rest, stdin=tokens
        )
    finally:
        relay.before = lambda request: None
        server.stop()
        server.start()
    first = [json.loads(line)["id"] for line in result.stdout.splitlines()]
    assert 0 < len(first) < table.rows
    assert first + scantoken.ids("read", rest) == list(range(table.rows))


@pytest.mark.parametrize("ending", ["open", "reading", "forked"])
@pytest.mark.parametrize("chain", [False, True])
def test_a_host_keeps_its_signals_and_exits_cleanly(scantoken, table, ending, chain):
    token = scantoken("plan", table.uri).strip()
    if chain:
        scantoken.environment["AWS_ACCESS_KEY_ID"] = scantoken.options.pop("s3.access_key")
        scantoken.environment["AWS_SECRET_ACCESS_KEY"] = scantoken.options.pop("s3.secret_key")
    library = Path(os.environ["SCANTOKEN_PREFIX"], "lib/libscantoken.so.1")
    host = Path(__file__).with_name("careless_host.py")
    result = subprocess.run(
        [sys.executable, host, library, token, json.dumps(scantoken.options), ending],
        env=scantoken.environment,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (result.returncode, result.stderr) == (0, "")
