"""Replace literals in place, leaving every other byte of the file alone."""

import re
from collections.abc import Iterator, Sequence

from pydantic import JsonValue

from harness.project.files import Files
from harness.project.literals import Literal
from harness.project.syntax import text_of
from modify.change import Edit
from modify.values.constants import find_constant
from modify.values.literals import parts_of, same_shape, same_value, write_literal
from modify.values.sounds import with_sound_slots


def apply_edits(files: Files, edits: Sequence[Edit]) -> Files:
    """The project with these edits made. Values are not judged here; `modify.plans.checks` does that."""
    edited = dict(with_sound_slots(files, (edit.id for edit in edits if edit.kind == "asset")))
    for edit in edits:
        source = edited[edit.file].encode()
        target = find_constant(edited, edit.kind, edit.id).literal
        replacements = sorted(differences(target, edit.value), key=lambda pair: pair[0].node.start_byte)
        pieces, done = [], 0
        for old, value in replacements:
            pieces += [source[done : old.node.start_byte], rewrite(old, value).encode()]
            done = old.node.end_byte
        edited[edit.file] = b"".join([*pieces, source[done:]]).decode()
    return edited


def differences(old: Literal, value: JsonValue) -> Iterator[tuple[Literal, JsonValue]]:
    """The smallest literals to replace, so that the layout and comments inside a list or object survive."""
    if same_shape(old.value, value):
        for key, part in parts_of(value).items():
            yield from differences(old.parts[key], part)
    elif not same_value(old.value, value):
        yield old, value


def rewrite(old: Literal, value: JsonValue) -> str:
    """The value as source, with the old literal's quotes, line ends and indent."""
    text = text_of(old.node)
    quote = next((character for character in text if character in "'\""), "'")
    if isinstance(old.value, float) and "." in text:
        # The point stays, or a measure that passed through a whole number would be taken for a count.
        return re.sub(r"^-?\d+$", r"\g<0>.0", write_literal(value, quote))
    if "\n" not in text:
        return write_literal(value, quote)
    last_line = text.rpartition("\n")[2]
    indent = last_line[: len(last_line) - len(last_line.lstrip(" \t"))]
    written = write_literal(value, quote, ("\r\n" if "\r\n" in text else "\n") + indent)
    # A comment on the first line is the constant's label, with its range, menu or legend.
    first_row = old.node.start_point.row
    labels = [part for part in old.node.children if part.type == "comment" and part.start_point.row == first_row]
    if labels and isinstance(value, list | dict):
        return f"{written[0]} {text_of(labels[0]).rstrip()}{written[1:]}"
    return written
