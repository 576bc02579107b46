"""Whether the game's code reads a constant or asks for a picture. Where the code does not tell, the answer is yes."""

from collections.abc import Iterator

from tree_sitter import Node

from harness.project.files import BOT_FILE, RULES_FILE, SPEC_FILE, Files
from harness.project.literals import exported_values, members, read_string
from harness.project.syntax import parse, text_of, walk
from modify.change import CORE_FILE, Edit
from modify.values.constants import read_constants
from modify.values.sounds import is_sound, sounds_played

# From core.js down to a value, such as ("TEXT", "title"). The empty path is the whole module.
Path = tuple[str, ...]
READ_BY_THE_HOST: set[Path] = {("STAGE_WIDTH",), ("STAGE_HEIGHT",), ("MUSIC",)}


def is_read(files: Files, edit: Edit) -> bool:
    judges = (SPEC_FILE, BOT_FILE, RULES_FILE)
    scripts = {name: parse(text).root_node for name, text in files.items() if name not in judges}
    if edit.kind == "asset" and is_sound(edit.id):
        return edit.id in sounds_played(files)
    if edit.kind == "asset":
        return edit.id == "BASE_URL" or any(
            asks_for_picture(root, edit.id) for name, root in scripts.items() if "getImage" in files[name]
        )
    name = edit.id.partition(".")[0]
    constant = read_constants(files)[name]
    for path in paths_read(scripts):
        if not path:
            return True
        if path[0] == name:
            # What follows the last real part is a method or `length`, which may look at all of that part.
            read = constant
            for key in path[1:]:
                if key not in read.parts:
                    break
                read = read.parts[key]
            if read.find(edit.id) or read.id.startswith(edit.id + "."):
                return True
    return False


def asks_for_picture(root: Node, key: str) -> bool:
    for node in walk(root):
        if node.child_count == 0 and node.text == b"getImage":
            call = node.parent.parent if node.parent else None
            arguments = call.child_by_field_name("arguments") if call else None
            given = members(arguments) if arguments else []
            if not given or given[0].type != "string" or read_string(given[0]) == key:
                return True
    return False


def paths_read(scripts: dict[str, Node]) -> set[Path]:
    paths = set(READ_BY_THE_HOST)
    for name, root in scripts.items():
        if name != CORE_FILE:
            paths.update(imported_reads(root))
    # Inside core.js, a constant that feeds another is read only if that one is.
    core = scripts[CORE_FILE]
    exports = dict(exported_values(core))
    own: dict[str, Path] = {name: (name,) for name in exports}
    feeds = {name: set(reads(value, own)) for name, value in exports.items()}
    declarations = {ancestor.id for value in exports.values() for ancestor in ancestors(value)}
    for statement in core.named_children:
        if statement.id not in declarations:
            paths.update(reads(statement, own))
    while more := {fed for path in paths if path for fed in feeds.get(path[0], ())} - paths:
        paths |= more
    return paths


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        node = node.parent
        yield node


def imported_reads(root: Node) -> Iterator[Path]:
    bindings: dict[str, Path] = {}
    code = []
    for statement in root.named_children:
        source = statement.child_by_field_name("source")
        if not source:
            code.append(statement)
        elif read_string(source) == f"./{CORE_FILE}":
            if statement.type == "export_statement":
                yield ()
            for node in walk(statement):
                if node.type in ("import_specifier", "namespace_import"):
                    names = [text_of(name) for name in members(node)]
                    bindings[names[-1]] = (names[0],) if node.type == "import_specifier" else ()
    for statement in code:
        yield from reads(statement, bindings)


def reads(code: Node, bindings: dict[str, Path]) -> Iterator[Path]:
    for node in walk(code):
        if node.type in ("identifier", "shorthand_property_identifier") and text_of(node) in bindings:
            yield from follow(node, bindings[text_of(node)])


def follow(node: Node, path: Path) -> Iterator[Path]:
    """Extend a path along `.name` accesses and a plain destructuring."""
    while node.parent and node.parent.type == "member_expression":
        node = node.parent
        path += (text_of(members(node)[-1]),)
    pattern = node.parent.child_by_field_name("name") if node.parent else None
    taken = members(pattern) if pattern and pattern.type == "object_pattern" else []
    taken = [members(name)[0] if name.type == "object_assignment_pattern" else name for name in taken]
    if taken and all(name.type == "shorthand_property_identifier_pattern" for name in taken):
        yield from ((*path, text_of(name)) for name in taken)
    else:
        yield path
