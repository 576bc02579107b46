"""JavaScript as a syntax tree. Offsets count the bytes of `text.encode()`."""

from collections.abc import Iterator

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Tree

JAVASCRIPT = Language(tree_sitter_javascript.language())


def parse(text: str, language: Language = JAVASCRIPT) -> Tree:
    return Parser(language).parse(text.encode())


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, in source order."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting.extend(reversed(node.children))


def text_of(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1
