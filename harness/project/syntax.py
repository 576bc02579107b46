"""JavaScript as a syntax tree. Offsets count the bytes of `text.encode()`."""

import threading
from collections.abc import Iterator

import tree_sitter_javascript
from cachetools import LRUCache, cached
from tree_sitter import Language, Node, Parser, Tree

JAVASCRIPT = Language(tree_sitter_javascript.language())
KEPT_BYTES = 24 * 2**20
BYTES_A_NODE = 200


def _bytes_in(tree: Tree) -> int:
    """With the text that it is kept under."""
    return 2 * tree.root_node.end_byte + BYTES_A_NODE * tree.root_node.descendant_count


# A page or a job reads one file many times, and with pictures in it each reading takes milliseconds.
@cached(LRUCache(KEPT_BYTES, _bytes_in), lock=threading.Lock())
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
