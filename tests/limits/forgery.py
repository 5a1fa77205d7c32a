"""Rewrites tokens and stored records, with checksums that hold."""

import contextlib
import struct

from records import checksum, decode, encode, seal, unseal


def envelop(body, identifier, checksum_seed=0):
    """A Token or StreamRecord. It is laid out here, as flatc would rebuild a nested body."""
    is_token = identifier == b"STKN"
    slots = [4, 8] if is_token else [16, 4, 8]  # Of (version,) body and checksum.
    vtable = struct.pack(f"<{2 + len(slots)}H", 4 + 2 * len(slots), 20, *slots).ljust(16, b"\0")
    table = struct.pack("<iIQII", 16, 16, checksum(body, checksum_seed), 1, len(body))
    return struct.pack("<I4s", 24, identifier) + vtable + table + body


def repeat_first(record, field):
    """Makes each entry of the root table's vector number `field` name what the first one names."""
    record = bytearray(record)

    def follow(at):
        return at + struct.unpack_from("<I", record, at)[0]

    root = follow(0)
    vtable = root - struct.unpack_from("<i", record, root)[0]
    vector = follow(root + struct.unpack_from("<H", record, vtable + 4 + 2 * field)[0])
    first = follow(vector + 4)
    for i in range(struct.unpack_from("<I", record, vector)[0]):
        struct.pack_into("<I", record, vector + 4 + 4 * i, first - (vector + 4 + 4 * i))
    return record


def forge_token(token, edit, edit_work=bytes):
    """`edit` changes the token's body, in which `work` is decoded too; `edit_work` its bytes."""
    body = decode("token.Token", token)["body"]
    kind = "tablets.Work" if body["format"] == "tablets" else "files.Work"
    body["work"] = decode(kind, body["work"])
    edit(body)
    body["work"] = list(edit_work(encode(kind, body["work"])))
    return envelop(encode("token.Body", body), b"STKN")


def forge_stream_entry(state, edit):
    """`edit` changes the work in the first entry of a file stream's log."""
    seed = decode("files.StreamRecord", (state / "_stream").read_bytes())["checksum"]
    entry = min((state / "_log").iterdir())
    work = decode("files.Work", decode("files.StreamRecord", entry.read_bytes())["body"])
    edit(work)
    entry.write_bytes(envelop(encode("files.Work", work), b"STKF", seed))


@contextlib.contextmanager
def head_of(table):
    """The newest root of a tablets table, to be changed in place."""
    path = max((table / "_tablets/roots").iterdir())
    root = decode("manifest.Root", unseal(path.read_bytes()))
    yield root
    path.write_bytes(seal(encode("manifest.Root", root)))


@contextlib.contextmanager
def blob_of(table, blob, kind):
    """The record in a blob, to be changed. It moves to the end of its segment."""
    segment = table / "_tablets/segments" / blob["segment"]
    stored = segment.read_bytes()
    record = decode(kind, stored[blob["offset"] :][: blob["size"]])
    yield record
    data = encode(kind, record)
    segment.write_bytes(stored + data)
    blob.update(offset=len(stored), size=len(data), checksum=checksum(data))


@contextlib.contextmanager
def definition_of(table):
    with head_of(table) as root, blob_of(table, root["definition"], "manifest.Definition") as found:
        yield found


@contextlib.contextmanager
def first_in(table, tree, kind):
    """The first record in one of the head's trees, which must be a single leaf."""
    with head_of(table) as root, blob_of(table, root[tree], "manifest.TreeNode") as leaf:
        entry = leaf["entries"][0]
        record = decode(kind, entry["value"])
        yield record
        entry["value"] = list(encode(kind, record))
