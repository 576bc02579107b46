"""Small questions about a script, answered from its syntax tree."""

from harness.project.files import Files
from harness.project.syntax import parse, text_of, walk


def has_syntax_error(text: str) -> bool:
    return parse(text).root_node.has_error


def texts_of(text: str, *node_types: str) -> list[str]:
    return [text_of(node) for node in walk(parse(text).root_node) if node.is_named and node.type in node_types]


def comments(text: str) -> list[str]:
    return texts_of(text, "comment")


def string_literals(text: str) -> list[str]:
    """As they are written, with their quotes."""
    return texts_of(text, "string", "template_string")


def imported_files(text: str) -> list[str]:
    sources = (statement.child_by_field_name("source") for statement in parse(text).root_node.children)
    return [text_of(source)[1:-1].removeprefix("./") for source in sources if source]


def reachable(files: Files, roots: list[str]) -> set[str]:
    """The roots that exist, and every file that they import, however indirectly."""
    found: set[str] = set()
    waiting = list(roots)
    while waiting:
        if (name := waiting.pop()) in files and name not in found:
            found.add(name)
            waiting += imported_files(files[name])
    return found
