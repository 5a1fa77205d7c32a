"""Turns rustdoc's JSON for crates into Rust that compiles only while their public API holds.

Each line uses one item as a caller could, so the compiler judges what is compatible. Only writing
the lines needs rustdoc's unstable format; any release of Rust checks them.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = Any

HEAD = """\
// The frozen API of the Rust crates, written by scripts/baseline/rust.sh. It must keep compiling.
#![allow(warnings)]"""
# Traits that callers cannot name, or that Rust has not made stable.
UNNAMEABLE = {"Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"}


def split(tagged: Json) -> tuple[str, Json]:
    """The tag and the content of one of rustdoc's enums."""
    return (tagged, None) if isinstance(tagged, str) else next(iter(tagged.items()))


class Crate:
    def __init__(self, path: str) -> None:
        crate = json.loads(Path(path).read_text())
        self.index, self.paths = crate["index"], crate["paths"]
        self.name = self.index[str(crate["root"])]["name"]
        self.self_type = ""

    def public_name(self, number: int) -> str:
        """Rustdoc gives where an item is defined, which is often a private module."""
        crate, *modules, name = self.paths[str(number)]["path"]
        if crate in ("core", "alloc", "std"):
            return f"std::{modules[0]}::{name}"
        return f"{crate.removesuffix('_core')}::{name}"

    def path(self, path: Json, more: list[str] | None = None) -> str:
        inside = (path["args"] or {}).get("angle_bracketed", {"args": [], "constraints": []})
        arguments = [self.type(each.get("type") or each) for each in inside["args"]]
        for each in inside["constraints"]:
            arguments.append(f"{each['name']}{self.binding(each['binding'])}")
        arguments += more or []
        return self.public_name(path["id"]) + (f"<{', '.join(arguments)}>" if arguments else "")

    def binding(self, binding: Json) -> str:
        if "equality" in binding:
            return f" = {self.type(binding['equality']['type'])}"
        return f": {self.bounds(binding['constraint'])}"

    def bounds(self, bounds: Json) -> str:
        return " + ".join(
            self.path(each["trait_bound"]["trait"]) if "trait_bound" in each else "use<>"
            for each in bounds
        )

    def type(self, node: Json) -> str:
        match split(node):
            case "generic", "Self":
                return self.self_type
            case (("generic" | "primitive" | "lifetime"), name):
                return str(name)
            case "resolved_path", path:
                return self.path(path)
            case "borrowed_ref", to:
                lifetime = f"{to['lifetime']} " if to["lifetime"] else ""
                return f"&{lifetime}{'mut ' * to['is_mutable']}{self.type(to['type'])}"
            case "raw_pointer", to:
                return f"*{'mut' if to['is_mutable'] else 'const'} {self.type(to['type'])}"
            case "slice", item:
                return f"[{self.type(item)}]"
            case "tuple", items:
                return f"({''.join(self.type(item) + ',' for item in items)})"
            case "impl_trait", bounds:
                return f"impl {self.bounds(bounds)}"
            case "function_pointer", function:
                inputs = ", ".join(self.type(kind) for _, kind in function["sig"]["inputs"])
                return f'unsafe extern "C" fn({inputs}){self.output(function["sig"])}'
        raise NotImplementedError(f"a type that this script cannot write yet: {node}")

    def output(self, signature: Json) -> str:
        return f" -> {self.type(signature['output'])}" if signature["output"] else ""

    def generics(self, generics: Json) -> str:
        if generics["where_predicates"]:
            raise NotImplementedError("a where clause, which this script cannot write yet")
        written = []
        for parameter in generics["params"]:
            kind = parameter["kind"].get("type", {})
            if not kind.get("is_synthetic"):
                bounds = self.bounds(kind.get("bounds", []))
                written.append(parameter["name"] + (f": {bounds}" if bounds else ""))
        return f"<{', '.join(written)}>" if written else ""

    def items(self, numbers: list[int]) -> list[Json]:
        return [self.index[str(number)] for number in numbers if str(number) in self.index]

    def call(self, name: str, function: Json) -> str:
        inputs = [self.type(kind) for _, kind in function["sig"]["inputs"]]
        parameters = ", ".join(f"a{i}: {kind}" for i, kind in enumerate(inputs))
        call = f"{name}({', '.join(f'a{i}' for i in range(len(inputs)))})"
        if function["header"]["is_unsafe"]:
            call = f"unsafe {{ {call} }}"
        generics, output = self.generics(function["generics"]), self.output(function["sig"])
        return f"fn f{generics}({parameters}){output} {{ {call} }}"

    def implementation(self, block: Json) -> Iterator[str]:
        self.self_type = owner = self.type(block["for"])
        members = [(item["name"], *split(item["inner"])) for item in self.items(block["items"])]
        if block["trait"] is None:
            yield from (self.call(f"{owner}::{name}", inner) for name, _, inner in members)
        elif self.public_name(block["trait"]["id"]).split("::")[-1] not in UNNAMEABLE:
            types = [f"{n} = {self.type(t['type'])}" for n, k, t in members if k == "assoc_type"]
            # A returned trait cannot leave a lifetime unnamed.
            trait = self.path(block["trait"], types).replace("&", "&'a ")
            generics = self.generics(block["generics"]) or ("<'a>" if "'a " in trait else "")
            yield f"fn f{generics}(x: {owner}) -> impl {trait} {{ x }}"

    def variant(self, owner: str, variant: Json) -> str:
        kind, inner = split(variant["inner"]["variant"]["kind"])
        fields = self.items(inner["fields"] if kind == "struct" else inner or [])
        inputs = ", ".join(
            f"a{i}: {self.type(field['inner']['struct_field'])}" for i, field in enumerate(fields)
        )
        values = ", ".join(f"{field['name']}: a{i}" for i, field in enumerate(fields))
        body = {
            "plain": "",
            "tuple": f"({values.replace('0: ', '')})",
            "struct": f" {{ {values} }}",
        }
        return f"fn f({inputs}) -> {owner} {{ {owner}::{variant['name']}{body[kind]} }}"

    def uses(self, item: Json) -> Iterator[str]:
        kind, inner = split(item["inner"])
        if kind == "use" and str(inner["id"]) not in self.index:
            yield f"use {self.name}::{inner['name']};"
        if kind not in ("struct", "enum", "function", "constant", "type_alias"):
            return
        name = self.public_name(item["id"])
        if kind == "function":
            yield self.call(name, inner)
        elif kind == "constant" and item["name"] != "STK_VERSION_NUMBER":
            value = f"{inner['const']['value']} as {self.type(inner['type'])}"
            yield f"assert!({name} == {value});"
        elif kind == "type_alias":
            generics = self.generics(inner["generics"])
            yield f"fn f{generics}(x: {name}{generics}) -> {self.type(inner['type'])} {{ x }}"
        elif kind == "enum":
            if "non_exhaustive" not in item["attrs"]:
                raise ValueError(f"{name} could never gain a variant: mark it #[non_exhaustive]")
            yield from (self.variant(name, variant) for variant in self.items(inner["variants"]))
        elif kind == "struct":
            for field in self.items(inner["kind"].get("plain", {}).get("fields", [])):
                kept = self.type(field["inner"]["struct_field"])
                yield f"fn f(x: {name}) -> {kept} {{ x.{field['name']} }}"
        for block in self.items(inner.get("impls", [])):
            block = block["inner"]["impl"]
            if not block["blanket_impl"] and not block["is_negative"]:
                yield from self.implementation(block)

    def lines(self) -> list[str]:
        items = [item for item in self.index.values() if item["crate_id"] == 0]
        public = [item for item in items if item["visibility"] == "public"]
        named = [each for each in public if str(each["id"]) in self.paths or not each["name"]]
        return sorted({f"const _: () = {{ {use} }};" for item in named for use in self.uses(item)})


if __name__ == "__main__":
    print(HEAD, *(line for path in sys.argv[1:] for line in Crate(path).lines()), sep="\n")
