"""Finds uses of the names that the contract bans. It gives quick feedback; the sandbox is what keeps a game in."""

from collections.abc import Iterator
from functools import cache

from tree_sitter import Node

from harness.messages import Message, say
from harness.project.syntax import parse, text_of, walk

_CLOCK = say("use ctx.time() or add up dt")
_INPUT = say("use ctx.getInput()")
_PAGE = say("a game has only ctx and the canvas context that it is given")
_NETWORK = say("a game has no network")
_CODE = say("write plain code, with imports at the top of the file")
ADVICE = {
    "Math.random": say("use ctx.random()"),
    **dict.fromkeys(("Date", "performance", "setTimeout", "setInterval", "requestAnimationFrame"), _CLOCK),
    "addEventListener": _INPUT,
    **dict.fromkeys(("window", "document", "globalThis", "self"), _PAGE),
    **dict.fromkeys(("fetch", "XMLHttpRequest", "WebSocket"), _NETWORK),
    "localStorage": say("use ctx.storage.get(key) and ctx.storage.set(key, value)"),
    **dict.fromkeys(("eval", "Function", "import()", "require"), _CODE),
}
FUNCTIONS = {
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "arrow_function",
    "method_definition",
}
EXPORT_LISTS = ("export_clause", "namespace_export")
EXPORTED_AS = ("export_specifier", "namespace_export")
DECLARATIONS = {"function_declaration", "generator_function_declaration", "class_declaration"}
# For each part of a declaration, the field that holds what it binds; None where all of its children do.
BINDING_FIELDS = {
    **dict.fromkeys(DECLARATIONS | {"variable_declarator"}, "name"),
    **dict.fromkeys(("assignment_pattern", "object_assignment_pattern"), "left"),
    **dict.fromkeys(("lexical_declaration", "variable_declaration", "formal_parameters")),
    **dict.fromkeys(("object_pattern", "array_pattern", "rest_pattern")),
    **dict.fromkeys(("import_statement", "import_clause", "named_imports", "namespace_import")),
    "pair_pattern": "value",
    "export_statement": "declaration",
}


def bound_by(node: Node | None) -> Iterator[str]:
    """The names that a statement or a pattern declares. Those in defaults and computed keys it only reads."""
    waiting = [node]
    while waiting:
        if (node := waiting.pop()) is None:
            continue
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield text_of(node)
        elif node.type == "import_specifier":
            waiting.append(node.named_children[-1])
        elif node.type in BINDING_FIELDS:
            field = BINDING_FIELDS[node.type]
            waiting.extend([node.child_by_field_name(field)] if field else node.named_children)


def exported_names(source: str) -> set[str]:
    """With "default" for the default export, and "*" if the file passes on all of another's."""
    names: set[str] = set()
    for statement in parse(source).root_node.children:
        if statement.type != "export_statement":
            continue
        whole = {child.type for child in statement.children} & {"default", "*"}
        listed = [part for child in statement.children if child.type in EXPORT_LISTS for part in walk(child)]
        renamed = [text_of(part.named_children[-1]) for part in listed if part.type in EXPORTED_AS]
        names.update(whole or (*bound_by(statement), *renamed))
    return names


def _hoisted(scope: Node) -> Iterator[str]:
    waiting = list(scope.named_children)
    while waiting:
        node = waiting.pop()
        if node.type == "variable_declaration":
            yield from bound_by(node)
        elif node.type == "for_in_statement" and text_of(node.child_by_field_name("kind")) == "var":
            yield from bound_by(node.child_by_field_name("left"))
        if node.type not in FUNCTIONS:
            waiting.extend(node.named_children)


def _declared_in(scope: Node) -> Iterator[str]:
    field = scope.child_by_field_name
    if scope.type in FUNCTIONS or scope.type in ("class", "catch_clause"):
        for name in ("name", "parameter", "parameters"):
            yield from bound_by(field(name))
    if scope.type in FUNCTIONS or scope.type == "program":
        yield from _hoisted(scope)
    if scope.type in ("program", "statement_block", "for_statement", "switch_body"):
        cases = scope.named_children if scope.type == "switch_body" else [scope]
        for statement in (child for case in cases for child in case.named_children if child.type != "identifier"):
            yield from bound_by(statement)
    if scope.type == "for_in_statement" and field("kind"):
        yield from bound_by(field("left"))


def _names_an_export(node: Node) -> bool:
    """In `import { self as me }` and `export { me as self }`, `self` is no variable."""
    parent = node.parent
    return parent is not None and parent.type in ("import_specifier", "export_specifier", "namespace_export")


def _holder(node: Node) -> Node:
    """What an expression stands in, brackets aside."""
    holder = node.parent or node
    return _holder(holder) if holder.type == "parenthesized_expression" else holder


def _assigned_to(holder: Node) -> Node | None:
    if holder.type in ("variable_declarator", "assignment_expression", "assignment_pattern"):
        return holder.child_by_field_name("name") or holder.child_by_field_name("left")
    return None


def _key(node: Node | None) -> str:
    if node and node.type in ("pair_pattern", "object_assignment_pattern", "computed_property_name"):
        return _key(node.named_children[0])
    return text_of(node).strip("'\"`")


def taken_from(node: Node) -> list[str]:
    """The properties that are read from this expression by a dot, a literal in brackets, or destructuring."""
    holder = _holder(node)
    if holder.type == "member_expression":
        return [_key(holder.child_by_field_name("property"))]
    if holder.type == "subscript_expression":
        index = holder.child_by_field_name("index")
        return [_key(index)] if index and index.type in ("string", "template_string") else []
    pattern = _assigned_to(holder)
    if pattern and pattern.type == "object_pattern":
        return [_key(part) for part in pattern.named_children if part.type not in ("rest_pattern", "comment")]
    return []


def needed_from(node: Node) -> list[str]:
    """What is taken from this expression, apart from names that are destructured with a default."""
    pattern = _assigned_to(_holder(node))
    optional = {
        _key(part) for part in (pattern.children if pattern else []) if part.type == "object_assignment_pattern"
    }
    return [name for name in taken_from(node) if name not in optional]


def banned_uses(nodes: list[Node]) -> Iterator[tuple[Node, str]]:
    """Each node of a file, in source order, at which a key of ADVICE is used as code."""
    declared = cache(lambda scope: set(_declared_in(scope)))

    def is_global(node: Node, name: str) -> bool:
        scope = node.parent
        while scope and name not in declared(scope):
            scope = scope.parent
        return scope is None and not _names_an_export(node)

    aliases_of_math = set()
    for node in nodes:
        if node.type == "call_expression" and node.children[0].type == "import":
            yield node, "import()"
        if node.type not in ("identifier", "shorthand_property_identifier"):
            continue
        name = text_of(node)
        if name in ADVICE and is_global(node, name):
            yield node, name
        elif name in aliases_of_math or (name == "Math" and is_global(node, name)):
            if "random" in taken_from(node):
                yield node, "Math.random"
            elif (alias := _assigned_to(_holder(node))) and alias.type == "identifier":
                aliases_of_math.add(text_of(alias))


def describe(name: str) -> Message:
    return say("{name} is not allowed: {advice}.", name=name, advice=ADVICE[name])
