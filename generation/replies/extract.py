"""Takes a project's files out of a model's reply. Time and memory grow in step with its length."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, takewhile
from typing import NamedTuple

from generation.prompts import shortened
from generation.replies.dialects import has_entities_in_code, without_entities, without_types
from generation.replies.listing import hide_urls
from generation.replies.names import title_name
from generation.replies.omissions import left_out
from generation.replies.parts import Part, find_parts
from generation.replies.patches import PatchError, apply_patch, is_patch
from generation.replies.scripts import comments, has_syntax_error
from harness.project.files import SPEC_FILE, Files
from harness.project.scan import exported_names

MAX_PARTS = 150
BARE_DOTS = re.compile(r"^[ \t]*+(\.\.\.|…)[ \t]*+$", re.MULTILINE)
NOT_TALK = re.compile(r"\s*+(?:```|~~~|<|@@|--- |diff |[{\[]|import |export )")


@dataclass
class Extraction:
    files: Files = field(default_factory=dict)
    # By file name: why what the reply gave for it is not a whole file.
    incomplete: dict[str, str] = field(default_factory=dict)
    # By file name: the edits to one of those, none of which was applied.
    refused_edits: dict[str, str] = field(default_factory=dict)
    explanation: str = ""


def extract_files(reply: str, old: Files) -> Extraction:
    """Of several texts for one file, the last whole one counts. Edits apply to `old`, all of a file's or none."""
    found = Extraction(explanation=explanation(reply))
    parts = list(islice(find_parts(reply, old), MAX_PARTS + 1))
    if len(parts) > MAX_PARTS:
        found.incomplete = {part.name: f"the reply has more than {MAX_PARTS} blocks" for part in parts if part.name}
        return found
    escaped = [has_entities_in_code(part.text) for part in parts]
    shown = {name: hide_urls(text) for name, text in old.items()}
    by_name: dict[str, list[Part]] = {}
    for part, in_code in zip(parts, escaped, strict=True):
        # In a reply that was escaped, so was a file whose only brackets are in a picture's string.
        if in_code or (any(escaped) and "<" not in part.text):
            part.text = without_entities(part.text)
        if name := part.name or patched_file(part.text, shown):
            by_name.setdefault(name, []).append(part)
    exports = {name: exports_of(its_parts) for name, its_parts in by_name.items()}
    homes = Counter(export for names in exports.values() for export in names)
    for name, its_parts in by_name.items():
        try:
            before = shown.get(name, "")
            moved = {export for export in exported_names(before) if homes[export] > (export in exports[name])}
            if text := new_text(name, its_parts, Old(before, moved - {"default"})):
                found.files[name] = text
        except (Incomplete, PatchError) as error:
            found.incomplete[name] = str(error)
            if edits := [part.text for part in its_parts if is_patch(part.text)]:
                found.refused_edits[name] = "\n".join(edits)
    return found


class Old(NamedTuple):
    """A file before the reply, and those of its exports that the reply gives to another file."""

    text: str
    moved: set[str]


class Incomplete(Exception):
    """Says, for the model, why a text is not a whole file."""


def exports_of(parts: list[Part]) -> set[str]:
    return {export for part in parts if not is_patch(part.text) for export in exported_names(part.text)}


def explanation(reply: str) -> str:
    talk = takewhile(lambda line: not NOT_TALK.match(line) and not title_name(line), reply[:5000].splitlines())
    return shortened(" ".join(" ".join(talk).split()))


def patched_file(patch: str, files: Files) -> str | None:
    """The one file that edits with no name fit."""
    fitting = []
    for name, text in files.items():
        with suppress(PatchError):
            apply_patch(text, patch)
            fitting.append(name)
    return fitting[0] if len(fitting) == 1 else None


def new_text(name: str, parts: list[Part], old: Old) -> str | None:
    """None if the reply only says that the file is unchanged."""
    fault = None
    for at, part in reversed(list(enumerate(parts))):
        if is_patch(part.text) or says_unchanged(part.text):
            continue
        try:
            whole = checked(name, part.text, old, closed=part.closed)
        except Incomplete as error:
            fault = fault or error
            continue
        # A diff after the whole file is a correction if it applies, and otherwise shows what was changed.
        with suppress(PatchError, Incomplete):
            return patched(name, old._replace(text=whole), parts[at + 1 :], repeats=True) or whole
        return whole
    # A fragment beside edits only quotes the code that they are about.
    if (text := patched(name, old, parts)) or not fault:
        return text
    raise fault


def patched(name: str, old: Old, parts: list[Part], *, repeats: bool = False) -> str | None:
    text = old.text
    for part in parts:
        if is_patch(part.text):
            text = apply_patch(text, part.text, skip_done=repeats)
    return checked(name, text, old, closed=True) if text is not old.text else None


def says_unchanged(text: str) -> bool:
    """A block that is nothing but a comment, such as "// no changes"."""
    return text.lstrip()[:1] in "/" and "".join(text.split()) == "".join("".join(comments(text)).split())


def checked(name: str, text: str, old: Old, *, closed: bool) -> str:
    """The text as JavaScript. Raises Incomplete unless it is the whole file."""
    if name == SPEC_FILE:
        return text
    broken = has_syntax_error(text)
    if broken and (plain := without_types(text)):
        text, broken = plain, False
    if broken and not closed:
        raise Incomplete("it is cut off before its end")
    if broken and BARE_DOTS.search(text):
        raise Incomplete('it has "..." in place of code')
    if not broken and not exported_names(text):
        raise Incomplete("it exports nothing, so it is only a fragment")
    if comment := left_out(old.text, text):
        raise Incomplete(
            f"it leaves code out ({comment[:80]}). To remove code on purpose, leave no comment in its place"
        )
    if len(text) < len(old.text) / 2:
        exports, due = exported_names(text) - old.moved, exported_names(old.text) - old.moved
        if exports < due:
            raise Incomplete(f"it is only a part of the file, and lacks {', '.join(sorted(due - exports)[:8])}")
    return text
