"""Takes rules.test.js apart into its rules and the helpers they use, and puts two such files together."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from tree_sitter import Node

from harness.messages import ExplainedError, say
from harness.project.files import RULES_FILE, Files
from harness.project.literals import read_string
from harness.project.scan import bound_by
from harness.project.syntax import line_of, parse, text_of, walk

CORE_IMPORT = re.compile(r'import \{ (.*) \} from "./core.js";')
SHORTHANDS = ("shorthand_property_identifier", "shorthand_property_identifier_pattern")


class UnusableRules(ExplainedError):
    pass


@dataclass(frozen=True)
class Piece:
    """An imported name, a statement or a rule, with the comments above it."""

    text: str
    uses: frozenset[str]
    declares: frozenset[str] = frozenset()
    # Of a rule: where its sentence is in the text.
    key: tuple[int, int] = (0, 0)

    def saying(self, sentence: str) -> "Piece":
        start, end = self.key
        key = json.dumps(sentence, ensure_ascii=False)
        return Piece(self.text[:start] + key + self.text[end:], self.uses, key=(start, start + len(key)))


@dataclass(frozen=True)
class RuleFile:
    helpers: list[Piece] = field(default_factory=list)
    # By sentence. One that is computed as the file loads goes by its source.
    rules: dict[str, Piece] = field(default_factory=dict)

    @property
    def text(self) -> str:
        """The file, or nothing if it has no rule."""
        if not self.rules:
            return ""
        names = [found[1] for helper in self.helpers if (found := CORE_IMPORT.fullmatch(helper.text))]
        parts = [
            f'import {{ {", ".join(names)} }} from "./core.js";' if names else "",
            "\n".join(helper.text for helper in self.helpers if not CORE_IMPORT.fullmatch(helper.text)),
            "export default {\n" + "".join(f"  {rule.text},\n" for rule in self.rules.values()) + "};\n",
        ]
        return "\n\n".join(filter(None, parts))

    def only(self, sentences: Collection[str]) -> "RuleFile":
        """These rules, and the helpers that they need."""
        rules = {says: rule for says, rule in self.rules.items() if says in sentences}
        roots = [*rules.values(), *(helper for helper in self.helpers if not helper.declares)]
        by_name = {name: helper for helper in self.helpers for name in helper.declares}
        needed = set(roots)
        for piece in roots:
            found = {by_name[name] for name in piece.uses if name in by_name} - needed
            needed |= found
            roots.extend(found)
        return RuleFile([helper for helper in self.helpers if helper in needed], rules)

    def without(self, sentences: Collection[str]) -> "RuleFile":
        return self.only(self.rules.keys() - set(sentences))

    def merged(self, new: "RuleFile") -> "RuleFile":
        """Add rules, or replace those of the same sentence. No new helper can change what an old rule does."""
        old, new = self.without(new.rules), new.only(new.rules)
        taken = {name for piece in (*old.helpers, *old.rules.values()) for name in piece.uses | piece.declares}
        mine = {name for helper in old.helpers for name in helper.declares}
        # A renamed helper changes the text of those that use it, which then differ from their namesakes too.
        while clashing := {
            name for helper in new.helpers if helper not in old.helpers for name in helper.declares & mine
        }:
            taken |= {name for piece in (*new.helpers, *new.rules.values()) for name in piece.uses | piece.declares}
            new = read_rules(renamed(new.text, {name: free_name(name, taken) for name in clashing}))
        helpers = [*old.helpers, *(helper for helper in new.helpers if helper not in old.helpers)]
        return RuleFile(helpers, self.rules | new.rules)


def read_rules(text: str) -> RuleFile:
    """Raises UnusableRules. An empty text has no rules."""
    root = parse(text.removeprefix("\ufeff")).root_node
    if root.has_error:
        fault = next((node for node in walk(root) if node.is_error or node.is_missing), root)
        raise UnusableRules(
            say("Line {line} has a syntax error: {code}", line=line_of(fault), code=text_of(fault)[:80])
        )
    if not root.named_children:
        return RuleFile()
    table = exported_table(root)
    helpers = []
    for comments, node in commented(root, ""):
        if node.type == "import_statement":
            helpers += imported(node)
        elif not is_default(node) and not node.start_byte <= table.start_byte < node.end_byte:
            helpers.append(Piece(comments + text_of(node), names_in(node), frozenset(bound_by(node))))
    return RuleFile(helpers, dict(read_rule(comments, node) for comments, node in commented(table, "  ")))


def rules_of(files: Files) -> RuleFile:
    file = _read_once(files.get(RULES_FILE, ""))
    return RuleFile(list(file.helpers), dict(file.rules))


_read_once = lru_cache(maxsize=8)(read_rules)


def without_rules(files: Files) -> Files:
    """The project as its coder knows it."""
    return {name: text for name, text in files.items() if name != RULES_FILE}


def with_rules(files: Files, rules: RuleFile) -> Files:
    return without_rules(files) | ({RULES_FILE: rules.text} if rules.rules else {})


def is_default(statement: Node) -> bool:
    return statement.type == "export_statement" and statement.child_by_field_name("value") is not None


def exported_table(root: Node) -> Node:
    """The object of `export default {…}`, or of the constant that is exported."""
    value = next((node.child_by_field_name("value") for node in root.named_children if is_default(node)), None)
    for declarator in (child for node in root.named_children for child in node.named_children):
        if value and value.type == "identifier" and text_of(declarator.child_by_field_name("name")) == text_of(value):
            value = declarator.child_by_field_name("value")
    if not value or value.type != "object":
        raise UnusableRules(say("Its default export is not an object of rules."))
    return value


def commented(parent: Node, indent: str) -> Iterator[tuple[str, Node]]:
    comments: list[str] = []
    for node in parent.named_children:
        if node.type == "comment":
            comments.append(f"{text_of(node)}\n{indent}")
        else:
            yield "".join(comments), node
            comments = []


def read_rule(comments: str, node: Node) -> tuple[str, Piece]:
    key = node.child_by_field_name("name") or node.child_by_field_name("key") or node
    start = len(comments) + len((node.text or b"")[: key.start_byte - node.start_byte].decode())
    rule = Piece(comments + text_of(node), names_in(node), key=(start, start + len(text_of(key))))
    return read_string(key) if key.type == "string" else text_of(key), rule


def imported(statement: Node) -> list[Piece]:
    """A piece for each name, so that those which no rule uses can be dropped."""
    source = text_of(statement.child_by_field_name("source"))[1:-1]
    pieces = []
    for node in walk(statement):
        if node.type in ("import_specifier", "namespace_import"):
            clause = " ".join(text_of(node).split())
            clause = f"{{ {clause} }}" if node.type == "import_specifier" else clause
            name = text_of(node.named_children[-1])
            pieces.append(Piece(f"import {clause} from {json.dumps(source)};", frozenset(), frozenset([name])))
    return pieces


def names_in(node: Node) -> frozenset[str]:
    return frozenset(text_of(each) for each in walk(node) if each.type in ("identifier", *SHORTHANDS))


def free_name(name: str, taken: Iterable[str]) -> str:
    used = set(taken)
    return next(f"{name}_{number}" for number in range(2, len(used) + 3) if f"{name}_{number}" not in used)


def renamed(text: str, names: Mapping[str, str]) -> str:
    source, pieces, done = text.encode(), [], 0
    for node in walk(parse(text).root_node):
        if node.type not in ("identifier", *SHORTHANDS) or (old := text_of(node)) not in names:
            continue
        new = f"{old}: {names[old]}" if node.type in SHORTHANDS else names[old]
        if node.parent and node.parent.type == "import_specifier" and not node.prev_sibling:
            new = old if node.next_sibling else f"{old} as {new}"
        pieces += [source[done : node.start_byte], new.encode()]
        done = node.end_byte
    return b"".join([*pieces, source[done:]]).decode()
