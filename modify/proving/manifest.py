"""What differs between two projects, by name. It is worked out from the two sources, never from an editor's report."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from pydantic import Field, JsonValue
from tree_sitter import Node

from harness.project.files import SPEC_FILE, Files
from harness.project.syntax import parse, text_of
from harness.verdict import Record
from modify.change import ASSETS_FILE, CORE_FILE
from modify.values.constants import read_assets, read_constants
from modify.values.literals import parts_of, same_shape, same_value

TOP_LEVEL = "(top level)"
FUNCTIONS = ("function_declaration", "generator_function_declaration", "class_declaration", "method_definition")


class Difference(Record):
    file: str
    name: str
    old: JsonValue = Field(description="A literal's value or a function's source; null if it was not there.")
    new: JsonValue


@dataclass
class Unit:
    """A named piece of code. Its tokens leave out comments, layout, and the named pieces inside it."""

    tokens: list[bytes | None] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)


def changed_files(before: Files, after: Files) -> list[str]:
    return sorted(name for name in before.keys() | after.keys() if before.get(name) != after.get(name))


def build_manifest(before: Files, after: Files, whole: Collection[str] = ()) -> list[Difference]:
    """List the values and functions that differ. A list or object is compared part by part, unless in `whole`."""
    entries: list[Difference] = []
    for file in changed_files(before, after):
        old, new = values_in(before, file), values_in(after, file)
        for name in old | new:
            entries += value_entries(file, name, old.get(name), new.get(name), whole)
        if file != SPEC_FILE:
            entries += code_entries(before, after, file)
    return entries


def values_in(files: Files, file: str) -> dict[str, JsonValue]:
    if file == SPEC_FILE:
        return dict(json.loads(files[file].removeprefix("\ufeff")))
    read = {CORE_FILE: read_constants, ASSETS_FILE: read_assets}.get(file)
    return {id: constant.value for id, constant in read(files).items()} if read else {}


def value_entries(file: str, name: str, old: JsonValue, new: JsonValue, whole: Collection[str]) -> Iterator[Difference]:
    if same_value(old, new):
        return
    if name in whole or not same_shape(old, new):
        yield Difference(file=file, name=name, old=old, new=new)
        return
    new_parts = parts_of(new)
    for key, part in parts_of(old).items():
        yield from value_entries(file, f"{name}.{key}", part, new_parts[key], whole)


def code_entries(before: Files, after: Files, file: str) -> Iterator[Difference]:
    old, new = units_in(before, file), units_in(after, file)
    for name in list(old | new):
        if old[name].tokens != new[name].tokens:
            old_text, new_text = ("\n".join(units[name].texts) or None for units in (old, new))
            yield Difference(file=file, name=name, old=old_text, new=new_text)


def units_in(files: Files, file: str) -> dict[str, Unit]:
    """Top-level constants and functions at any depth, without the literals that `values_in` covers."""
    read = {CORE_FILE: read_constants, ASSETS_FILE: read_assets}.get(file)
    values = {constant.literal.node.start_byte for constant in read(files).values()} if read else set()
    units: dict[str, Unit] = defaultdict(Unit)
    for statement in parse(files.get(file, "")).root_node.named_children:
        declaration = statement.child_by_field_name("declaration") or statement
        if statement.type == "comment" or holds_only(values, declaration):
            continue
        name = declared_name(declaration) or TOP_LEVEL
        units[name].texts.append(text_of(statement))
        pending = [(statement, name)]
        while pending:
            node, name = pending.pop()
            if node.type in FUNCTIONS and node != declaration:
                name = f"{name}.{declared_name(node)}"
                units[name].texts.append(text_of(node))
            if node.type == "comment" or node.start_byte in values:
                continue
            if not node.children and node.type != ";":
                units[name].tokens.append(node.text)
            pending += [(child, name) for child in reversed(node.children)]
    return units


def holds_only(values: set[int], declaration: Node) -> bool:
    given = [child.child_by_field_name("value") for child in declaration.named_children if child.type != "comment"]
    return bool(given) and all(value and value.start_byte in values for value in given)


def declared_name(node: Node) -> str:
    if node.type in ("lexical_declaration", "variable_declaration"):
        node = node.named_children[0]
    name = node.child_by_field_name("name")
    return text_of(name) if name else ""
