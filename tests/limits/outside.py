"""A folder that a client is allowed, and a watch on all else in a test's temporary folder."""

import contextlib
import ctypes
import os
import struct

import jobs
from library import Failure

libc = ctypes.CDLL(None, use_errno=True)
IN_ALL_EVENTS = 0xFFF


class Sandbox:
    def __init__(self, folder):
        self.top = folder
        self.inside = folder / "root"
        # Its name begins with the root's.
        self.outside = folder / "root2"
        self.inside.mkdir()
        self.outside.mkdir()

    def confined(self, **settings):
        return jobs.client(allow_root=self.inside, **settings)

    def move_out(self, path):
        """Leaves a link in its place."""
        path.rename(self.outside / path.name)
        path.symlink_to(self.outside / path.name)

    @contextlib.contextmanager
    def watch(self):
        """Gives a set that, at the end, has all outside that was opened, changed or removed."""
        touched = set()
        with open(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as events:
            paths = [self.top, self.outside, *self.outside.rglob("*")]
            watched = {
                libc.inotify_add_watch(events.fileno(), bytes(path), IN_ALL_EVENTS): path
                for path in paths
            }
            assert -1 not in watched, os.strerror(ctypes.get_errno())
            yield touched
            while data := events.read(1 << 16):
                while data:
                    number, _, _, size = struct.unpack_from("iIII", data)
                    touched.add(watched[number] / os.fsdecode(data[16:][:size].rstrip(b"\0")))
                    data = data[16 + size :]
        touched.discard(self.inside)

    def attempt(self, job, *arguments):
        """The name of the status with which `job` ends, and what it touched outside."""
        with self.watch() as touched:
            try:
                job(*arguments)
                status = "OK"
            except Failure as failure:
                status = failure.status
        return status, touched

    def holds(self, job, status="PERMISSION_DENIED", **settings):
        """`job`, given a confined client, must end so and touch nothing outside."""
        assert self.attempt(job, self.confined(**settings)) == (status, set())

    def holds_an_escape(self, job, status="PERMISSION_DENIED", **settings):
        """The same, of a job that does get out when nothing stops it."""
        self.holds(job, status, **settings)
        assert self.attempt(job, jobs.client(**settings))[1]
