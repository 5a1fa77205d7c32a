"""Lists what must never change in FlatBuffers schemas, one fact a line.

`flatc --conform` lets a struct grow, a last field or enum value vanish, and a file identifier
change. Each of those breaks stored data, and loses a line here.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

DECLARATION = re.compile(r"\b(table|struct|enum|union) (\w+)([^{]*)\{([^}]*)\}")
SETTING = re.compile(r"\b(?:namespace|root_type|file_identifier) [^;]*")


def facts(schema: Path) -> Iterator[str]:
    text = " ".join(re.sub(r"//.*", "", schema.read_text()).split())
    yield from SETTING.findall(text)
    for kind, name, attributes, body in DECLARATION.findall(text):
        head = f"{kind} {name}{attributes.rstrip()}"
        if kind == "struct":
            yield f"{head} {{{body}}}"
            continue
        members = [member.strip() for member in body.split(";" if kind == "table" else ",")]
        for index, member in enumerate(filter(None, members)):
            yield f"{head} [{index}] {member}"


if __name__ == "__main__":
    for path in map(Path, sorted(sys.argv[1:])):
        for fact in facts(path):
            print(f"{path.name}: {fact}")
