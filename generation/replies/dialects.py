"""Turns what is plainly meant as JavaScript into it: text with HTML entities, and TypeScript's annotations."""

import html
import re
from collections import Counter
from collections.abc import Iterator

import tree_sitter_typescript
from tree_sitter import Language, Node

from generation.replies.scripts import has_syntax_error
from harness.project.syntax import parse, text_of, walk

TYPESCRIPT = Language(tree_sitter_typescript.language_typescript())
ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|#\d{2,3}|#x[0-9a-fA-F]{2});")
TYPE_STATEMENTS = {"interface_declaration", "type_alias_declaration", "ambient_declaration", "function_signature"}
TYPE_PARTS = {"type_annotation", "type_predicate_annotation", "type_parameters", "type_arguments", "implements_clause"}
# Marks that JavaScript lacks, by the node that holds them.
TYPE_MARKS = {
    "optional_parameter": {"?"},
    "non_null_expression": {"!"},
    "variable_declarator": {"!"},
    "public_field_definition": {"?", "!", "readonly", "accessibility_modifier"},
    "method_definition": {"accessibility_modifier", "override_modifier"},
}


def has_entities_in_code(text: str) -> bool:
    """In a string or a comment an entity may be meant. `a &lt; b;` parses, so a syntax error is no test."""
    if not ENTITY.search(text):
        return False
    code = bytearray(text.encode())
    for node in walk(parse(text).root_node):
        if node.type in ("string_fragment", "comment", "regex_pattern"):
            code[node.start_byte : node.end_byte] = bytes(node.end_byte - node.start_byte)
    return bool(ENTITY.search(code.decode(errors="replace")))


def without_entities(text: str) -> str:
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def without_types(text: str) -> str | None:
    """Cut the types out of TypeScript, keeping every other byte. None if that leaves no valid JavaScript.

    A compiler would drop the comments that label the sliders.
    """
    if (root := parse(text, TYPESCRIPT).root_node).has_error:
        return None
    nodes = list(walk(root))
    types = {text_of(node) for node in nodes if node.type == "type_identifier"}
    uses = Counter(text_of(node) for node in nodes if node.type in ("identifier", "shorthand_property_identifier"))
    only_types = {name for name in types if uses[name] <= 1}
    source, kept, at = text.encode(), [], 0
    for start, end in sorted(span for node in nodes for span in _type_spans(node, only_types)):
        kept.append(source[at:start])
        at = max(at, end)
    plain = b"".join([*kept, source[at:]]).decode()
    return None if has_syntax_error(plain) else plain.lstrip("\n")


def _type_spans(node: Node, only_types: set[str]) -> Iterator[tuple[int, int]]:
    children = node.children
    kinds = {child.type for child in children}
    is_link = node.type in ("import_statement", "export_statement")
    if node.type in TYPE_STATEMENTS | TYPE_PARTS or (is_link and kinds & {"type", *TYPE_STATEMENTS}):
        yield node.start_byte, node.end_byte
    elif node.type in ("as_expression", "satisfies_expression"):
        yield children[0].end_byte, node.end_byte
    for child, following in zip(children, [*children[1:], node], strict=False):
        if child.type in TYPE_MARKS.get(node.type, ()):
            yield child.start_byte, child.end_byte if child.type in ("?", "!") else following.start_byte
        elif child.type == "import_specifier" and (child.children[0].type == "type" or text_of(child) in only_types):
            yield child.start_byte, (following if following.type == "," else child).end_byte
