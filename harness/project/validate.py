"""The checks that need no browser: the project's form, its play-spec, syntax, imports and banned names."""

import tempfile
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from harness.messages import ExplainedError, Message, say
from harness.project import physics, scan
from harness.project.files import BOT_FILE, RULES_FILE, SPEC_FILE, Files, ProjectError, check_project
from harness.project.spec import PlaySpec, Policy, SpecError, parse_spec
from harness.project.syntax import line_of, parse, text_of, walk
from harness.project.toolchain import esbuild
from harness.verdict import Stage

MAX_PROBLEMS = 20


class InvalidGame(ExplainedError):
    """The project does not validate or does not build."""

    def __init__(self, stage: Stage, problems: list[Message]) -> None:
        super().__init__(problems[0])
        self.stage = stage
        self.problems = problems[:MAX_PROBLEMS]


def source_line(files: Files, name: str, line: int) -> str:
    lines = files[name].split("\n")
    return lines[line - 1].strip("\ufeff \t\r")[:200] if line <= len(lines) else ""


def problem_at(files: Files, name: str, line: int, problem: Message | str) -> Message:
    code = source_line(files, name, line)
    return say("{file}:{line}: {problem} The line is: {code}", file=name, line=line, problem=problem, code=code)


def esbuild_problems(files: Files, report: str) -> list[Message]:
    """Read esbuild's report: a line with [ERROR] and the text, a blank line, then `file:line:column:`."""
    problems = []
    for entry in report.split("[ERROR] ")[1:]:
        text, _, rest = entry.partition("\n")
        name, line, *_ = [*rest.strip().split(":"), ""]
        if name in files and line.isdigit():
            problems.append(problem_at(files, name, int(line), f"{text}."))
        else:
            problems.append(say("The build failed: {error}.", error=text))
    return problems


def _syntax_problems(files: Files, name: str, nodes: list[Node]) -> list[Message]:
    """esbuild words a syntax error far better than tree-sitter. Without --bundle it opens no file."""
    report = esbuild(f"--sourcefile={name}", folder=Path(tempfile.gettempdir()), source=files[name]).stderr
    broken = next((node for node in nodes if node.is_error or node.is_missing), nodes[0])
    unreadable = problem_at(files, name, line_of(broken), say("This syntax cannot be read; write it more plainly."))
    return esbuild_problems(files, report) or [unreadable]


def _import_problem(files: Files, name: str, statement: Node, source: Node, has_policy: bool) -> Message | None:
    path = text_of(source)[1:-1]
    target = path.removeprefix("./")
    plain = not any(child.type == "import_attribute" for child in statement.children)
    is_file = path.startswith("./") and target.endswith(".js") and "/" not in target
    if not (plain and (is_file or path == physics.PLANCK)):
        return say("Files import each other as './name.js', and nothing else but 'planck'.")
    if is_file and target not in files:
        return say("The project has no file {name}.", name=target)
    if name == RULES_FILE and target != "core.js":
        return say("rules.test.js may import core.js, and nothing else.")
    if target == RULES_FILE:
        return say("The game may not import rules.test.js.")
    if has_policy and target == BOT_FILE != name:  # Under any other driver it is a file like the rest.
        return say("The game may not import bot.js.")
    return None


class Findings(NamedTuple):
    """What a walk over all of a script shows."""

    exported: set[str] | None  # None if it does not parse.
    banned: list[tuple[int, str]]  # Line and name.
    taken: list[tuple[str, int, str]]  # Module, line and name of each `const { NAME } = module`.


# The kit is most of a project, and the same in all.
@lru_cache(maxsize=32)
def _findings(source: str) -> Findings:
    root = parse(source).root_node
    if root.has_error:
        return Findings(None, [], [])
    nodes = list(walk(root))
    values = (node.child_by_field_name("value") for node in nodes if node.type == "variable_declarator")
    uses = [use for use in values if use and use.type == "identifier"]
    return Findings(
        scan.exported_names(source),
        [(line_of(node), banned) for node, banned in scan.banned_uses(nodes)],
        [(text_of(use), line_of(use), taken) for use in uses for taken in scan.needed_from(use)],
    )


def _missing_exports(files: Files, name: str, statement: Node) -> Iterator[Message]:
    """esbuild overlooks a missing name that is imported and never used, or taken by `const { NAME } = module`."""
    target, parts = text_of(statement.child_by_field_name("source"))[1:-1].removeprefix("./"), list(walk(statement))
    wanted = [(line_of(part), text_of(part.children[0])) for part in parts if part.type == "import_specifier"]
    aliases = [text_of(part.children[-1]) for part in parts if part.type == "namespace_import"]
    wanted += [(line, taken) for module, line, taken in _findings(files[name]).taken if module in aliases]
    exported = _findings(files[target]).exported if target in files else physics.exported_names()
    for line, taken in wanted:
        if exported is not None and not exported & {taken, "*"}:
            yield problem_at(files, name, line, say("{file} does not export {name}.", file=target, name=taken))


def _repeated_rules(files: Files, root: Node) -> Iterator[Message]:
    """Of two rules with one sentence, JavaScript would silently keep the last."""
    tables = (statement.child_by_field_name("value") for statement in root.children)
    rules = [rule for table in tables if table and table.type == "object" for rule in table.named_children]
    seen = set()
    for key in filter(None, (rule.child_by_field_name("name") or rule.child_by_field_name("key") for rule in rules)):
        if (sentence := text_of(key).strip("'\"")) in seen:
            yield problem_at(files, RULES_FILE, line_of(key), say("Another rule has the same sentence."))
        seen.add(sentence)


def _script_problems(files: Files, name: str, has_policy: bool) -> Iterator[Message]:
    root = parse(files[name]).root_node
    if root.has_error:
        yield from _syntax_problems(files, name, list(walk(root)))
        return
    for statement in root.children:
        source = statement.child_by_field_name("source")
        if source and (problem := _import_problem(files, name, statement, source, has_policy)):
            yield problem_at(files, name, line_of(statement), problem)
        elif source:
            yield from _missing_exports(files, name, statement)
    if name == RULES_FILE:
        yield from _repeated_rules(files, root)
    for line, banned in _findings(files[name]).banned:
        yield problem_at(files, name, line, scan.describe(banned))


def validate(files: Files) -> PlaySpec:
    """Return the project's play-spec, or raise InvalidGame with everything that is wrong."""
    try:
        check_project(files)
    except ProjectError as error:
        raise InvalidGame("validate", [error.message]) from None
    try:
        spec, problems = parse_spec(files[SPEC_FILE]), []
    except SpecError as error:
        spec, problems = PlaySpec(), [error.message]
    has_policy = isinstance(spec.driver, Policy)
    for name in files:
        if name != SPEC_FILE:
            problems += _script_problems(files, name, has_policy)
    if has_policy and BOT_FILE not in files:
        problems.append(say("The policy driver needs a file bot.js."))
    if problems:
        raise InvalidGame("validate", problems)
    return spec
