"""A real S3 server on loopback, and a relay in front of it that watches or disturbs requests."""

import http.client
import http.server
import os
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow.fs

HOST = "127.0.0.1"
BUCKET = "tables"
REGION = "us-east-1"
ACCESS_KEY = "test-access-key"
SECRET_KEY = "test-secret-key"

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


def client_options(port: int) -> dict[str, str]:
    return {
        "s3.endpoint": f"http://{HOST}:{port}",
        "s3.region": REGION,
        "s3.access_key": ACCESS_KEY,
        "s3.secret_key": SECRET_KEY,
    }


def file_system(port: int) -> pyarrow.fs.S3FileSystem:
    return pyarrow.fs.S3FileSystem(
        access_key=ACCESS_KEY,
        secret_key=SECRET_KEY,
        region=REGION,
        endpoint_override=f"http://{HOST}:{port}",
        allow_bucket_creation=True,
    )


class Server:
    """MinIO with one empty bucket, and with its console, updates and telemetry off."""

    def __init__(self, program: str, folder: Path) -> None:
        with socket.socket() as probe:
            probe.bind((HOST, 0))
            self.port: int = probe.getsockname()[1]
        self._program = program
        self._folder = folder
        self.start()
        self.files = file_system(self.port)
        try:
            self.files.create_dir(BUCKET)
        except OSError:
            self.stop()
            raise

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *failure: object) -> None:
        self.stop()

    def start(self) -> None:
        environment = {
            "HOME": str(self._folder),
            "MINIO_ROOT_USER": ACCESS_KEY,
            "MINIO_ROOT_PASSWORD": SECRET_KEY,
            "MINIO_BROWSER": "off",
            "MINIO_UPDATE": "off",
            "MINIO_CALLHOME_ENABLE": "off",
        }
        address = f"{HOST}:{self.port}"
        log = self._folder / "log"
        with log.open("w") as output:
            self._process = subprocess.Popen(
                [self._program, "server", "--quiet", "--address", address, self._folder / "data"],
                env=environment,
                stdout=output,
                stderr=output,
            )
        deadline = time.monotonic() + 120
        while not self._is_ready():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"the S3 server did not start: {log.read_text()}")
            time.sleep(0.1)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def put(self, key: str, data: bytes) -> None:
        with self.files.open_output_stream(f"{BUCKET}/{key}", compression=None) as stream:
            stream.write(data)

    def upload(self, folder: Path, prefix: str) -> str:
        """Copies a folder, and gives its URI."""
        for path in sorted(folder.rglob("*")):
            if path.is_file():
                self.put(f"{prefix}/{path.relative_to(folder)}", path.read_bytes())
        return f"s3://{BUCKET}/{prefix}"

    def _is_ready(self) -> bool:
        connection = http.client.HTTPConnection(HOST, self.port, timeout=5)
        try:
            connection.request("GET", "/minio/health/cluster")
            return connection.getresponse().status == 200
        except OSError:
            return False
        finally:
            connection.close()


@dataclass
class Request:
    method: str
    path: str
    body_bytes: int = 0
    # A hook may set these, to answer with an error or to hang up halfway through the body.
    fail_with: int | None = None
    cut_short: bool = False

    @property
    def is_listing(self) -> bool:
        return "list-type=" in self.path

    @property
    def is_read(self) -> bool:
        return self.method == "GET" and not self.is_listing


class Relay(http.server.ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, target_port: int) -> None:
        super().__init__((HOST, 0), _Forwarder)
        self.target_port = target_port
        self.requests: list[Request] = []
        self.before: Callable[[Request], None] = lambda request: None


class _Forwarder(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Relay

    def handle(self) -> None:
        with suppress(OSError, http.client.HTTPException):
            super().handle()

    def do_GET(self) -> None:
        request = Request(self.command, self.path)
        self.server.requests.append(request)
        self.server.before(request)
        if request.fail_with:
            self.send_error(request.fail_with)
            return
        connection = http.client.HTTPConnection(HOST, self.server.target_port)
        try:
            connection.request(self.command, self.path, headers=dict(self.headers))
            response = connection.getresponse()
            body = response.read()
        finally:
            connection.close()
        request.body_bytes = len(body)
        self.send_response_only(response.status)
        for name, value in response.getheaders():
            if name.lower() != "transfer-encoding":
                self.send_header(name, value)
        if response.getheader("Content-Length") is None:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if request.cut_short else body)
        self.close_connection |= request.cut_short

    do_HEAD = do_GET

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def relay_to(server: Server) -> Iterator[Relay]:
    with Relay(server.port) as relay:
        threading.Thread(target=relay.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
