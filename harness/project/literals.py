"""JavaScript literals as data: read from the syntax tree."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import JsonValue
from tree_sitter import Node

from harness.project.syntax import parse, text_of

KEYWORDS: dict[str, JsonValue] = {"true": True, "false": False, "null": None}
ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(\r\n|.))", re.DOTALL)
LINE_BREAKS = ("\n", "\r", "\r\n", "\u2028", "\u2029")
SHORT_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0"} | dict.fromkeys(
    LINE_BREAKS, ""
)
MAX_DEPTH = 20
SOUND_FILES = "SOUND_FILES"
SOUND_PREFIX = f"{SOUND_FILES}."


@dataclass(frozen=True)
class Literal:
    value: JsonValue
    node: Node
    # A list's items by index, or an object's values by key.
    parts: dict[str, "Literal"] = field(default_factory=dict)


class NotLiteral(Exception):
    """The expression is computed, so it has no value until the game runs."""


def members(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def read_literal(node: Node, depth: int = 0) -> Literal:
    if depth > MAX_DEPTH:
        raise NotLiteral
    inner = members(node)
    match node.type:
        case "true" | "false" | "null":
            return Literal(KEYWORDS[node.type], node)
        case "number":
            return Literal(read_number(node), node)
        case "unary_expression" if node.children[0].type in ("-", "+") and inner[0].type == "number":
            return Literal(read_number(inner[0]) * (-1 if node.children[0].type == "-" else 1), node)
        case "string" | "template_string" if all(part.type != "template_substitution" for part in inner):
            return Literal(read_string(node), node)
        case "array" if not has_hole(node):
            parts = {str(index): read_literal(item, depth + 1) for index, item in enumerate(inner)}
            return Literal([part.value for part in parts.values()], node, parts)
        case "object" if all(pair.type == "pair" for pair in inner):
            parts = {read_key(key): read_literal(value, depth + 1) for key, value in map(members, inner)}
            return Literal({key: part.value for key, part in parts.items()}, node, parts)
    raise NotLiteral


def has_hole(array: Node) -> bool:
    kinds = [child.type for child in array.children if child.type != "comment"]
    return any(kind == "," and kinds[index - 1] in ("[", ",") for index, kind in enumerate(kinds))


def read_number(node: Node) -> int | float:
    text = text_of(node).replace("_", "").lower()
    try:
        number = int(text, 0) if text.isdigit() or text.startswith(("0x", "0o", "0b")) else float(text)
        if math.isfinite(number):
            return number
    except (ValueError, OverflowError):  # A BigInt, or too large for JSON.
        pass
    raise NotLiteral


def read_string(node: Node) -> str:
    return unescaped(text_of(node)[1:-1].replace("\r\n", "\n"))


def unescaped(source: str) -> str:
    if "\\" not in source:
        return source

    def unescape(escape: re.Match[str]) -> str:
        digits = escape[1] or escape[2] or escape[3]
        return chr(min(int(digits, 16), 0x10FFFF)) if digits else SHORT_ESCAPES.get(escape[4], escape[4])

    text = ESCAPE.sub(unescape, source)
    # JavaScript spells one emoji as two \u escapes.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def read_key(node: Node) -> str:
    return text_of(node) if node.type == "property_identifier" else str(read_literal(node).value)


def exported_values(root: Node) -> Iterator[tuple[str, Node]]:
    """The name and the expression of each `export const`."""
    for statement in root.named_children:
        declaration = statement.child_by_field_name("declaration")
        if declaration and declaration.type in ("lexical_declaration", "variable_declaration"):
            for declarator in members(declaration):
                name, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
                if name and value and name.type == "identifier":
                    yield text_of(name), value


def asset_addresses(source: str) -> dict[str, Node]:
    """The expressions in an assets.js: BASE_URL, those of IMAGE_FILES by key, and those such as `SOUND_FILES.coin`."""
    exports = dict(exported_values(parse(source).root_node))
    addresses = {"BASE_URL": exports["BASE_URL"]} if "BASE_URL" in exports else {}
    for name, prefix in (("IMAGE_FILES", ""), (SOUND_FILES, SOUND_PREFIX)):
        # Pair by pair, so that one computed address does not put the others out of reach.
        for pair in members(exports[name]) if name in exports else []:
            if pair.type == "pair":
                with suppress(NotLiteral):
                    key, address = members(pair)
                    addresses[prefix + read_key(key)] = address
    return addresses
