"""Edits to a part of a file, as a unified diff or as search-and-replace blocks. They apply exactly or not at all."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from generation.replies.names import names_in

MAX_EDITS = 100
# Each mark opens the text to find, opens its replacement, or closes the edit.
MARKS = re.compile(
    r"^[ \t]*+(?:(?P<find>[<-]{3,}+ ?SEARCH>?)|(?P<put>={5,9}+)|[>+]{3,}+ ?REPLACE)[ \t]*+$"
    r"|(?P<find_tag><(?:search|old_str(?:ing)?)>)|(?P<put_tag></(?:search|old_str(?:ing)?)>\s*+<(?:replace|new_str(?:ing)?)>)"
    r"|</(?:replace|new_str(?:ing)?)>",
    re.MULTILINE,
)
HUNK = re.compile(r"@@(?: -(\d{1,9}))?")
DIFF_FILE = re.compile(r"\+\+\+ |\*\*\* (?:Update|Add) File:")
DIFF_NOISE = re.compile(r"diff --git |index \w+\.\.|--- \S|\*\*\* \w+ Patch|\\ No newline|new file mode")


class PatchError(Exception):
    """Says, for the model, why its edits were not applied."""


@dataclass
class Replacement:
    old: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    # Where a diff says that `old` begins, which settles between equal passages.
    line: int | None = None


def is_patch(text: str) -> bool:
    return text.startswith("@@") or any(mark["find"] or mark["find_tag"] for mark in MARKS.finditer(text))


def diff_sections(lines: list[str], *, labelled: bool) -> list[tuple[str | None, str]]:
    """A diff's hunks by file, each text beginning with "@@". Empty if the lines are no diff."""
    starts = [at for at, line in enumerate(lines) if DIFF_FILE.match(line) and names_in(line)]
    hunk = next((at for at, line in enumerate(lines) if HUNK.match(line)), None)
    if not starts and hunk is None and not (labelled and not is_patch("\n".join(lines))):
        return []
    sections: list[tuple[str | None, str]] = []
    for start, end in pairwise([*(starts or [hunk or 0]), len(lines)]):
        named = lines[start : start + 1] if starts else lines[:start]
        body = [line for line in lines[start + bool(starts) : end] if not DIFF_NOISE.match(line)]
        name = next((name for line in reversed(named) for name in names_in(line)), None)
        sections.append((name, "\n".join(["@@", *body])))
    return sections


def apply_patch(text: str, patch: str, *, skip_done: bool = False) -> str:
    """With `skip_done`, an edit whose result the text already has is passed over."""
    edits = [
        edit for edit in (_hunks(patch) if patch.startswith("@@") else _replacements(patch)) if edit.old != edit.new
    ]
    if len(edits) > MAX_EDITS:
        raise PatchError(f"it has more than {MAX_EDITS} edits")
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").rstrip("\n").split("\n") if text else []
    moved = 0
    for edit in edits:
        if skip_done and edit.new and "".join("".join(edit.new).split()) in "".join("".join(lines).split()):
            continue
        before = len(lines)
        lines = _apply(lines, edit, moved)
        moved += len(lines) - before
    return "\n".join(lines) + "\n"


def _hunks(patch: str) -> list[Replacement]:
    edits: list[Replacement] = []
    lines = patch.rstrip().split("\n")
    for at, line in enumerate(lines):
        if header := HUNK.match(line):
            edits.append(Replacement(line=int(header[1]) if header[1] else None))
        elif line[:1] in " +-":
            edits[-1].old += [] if line.startswith("+") else [line[1:]]
            edits[-1].new += [] if line.startswith("-") else [line[1:]]
        elif not lines[at - 1].strip() and not any(rest.startswith(("+", "-", "@@")) for rest in lines[at : at + 200]):
            break  # Talk after the diff.
        else:  # Models drop the space before a line that stays.
            edits[-1].old.append(line)
            edits[-1].new.append(line)
    return edits


def _replacements(patch: str) -> Iterator[Replacement]:
    marks = list(MARKS.finditer(patch))
    kinds = [(mark.lastgroup or "end").removesuffix("_tag") for mark in marks]
    if kinds != ["find", "put", "end"] * (len(marks) // 3):
        raise PatchError("an edit lacks one of its marks SEARCH, ======= and REPLACE")
    for find, put, end in zip(marks[::3], marks[1::3], marks[2::3], strict=True):
        old, new = (
            patch[after.end() : before.start()].strip("\n").rstrip() for after, before in ((find, put), (put, end))
        )
        yield Replacement(old.split("\n") if old else [], new.split("\n") if new else [])


def _apply(lines: list[str], edit: Replacement, moved: int) -> list[str]:
    """Indentation and blank lines need not match. Everything else must, in one place only."""
    wanted = [line.strip() for line in edit.old if line.strip()]
    if not wanted:
        if lines:
            raise PatchError("an edit quotes no line of the file to say where it goes")
        return edit.new
    rows = [at for at, line in enumerate(lines) if line.strip()]
    haystack, needle = ("\n" + "\n".join(each) + "\n" for each in ([lines[at].strip() for at in rows], wanted))
    first = haystack.find(needle)
    if first < 0:
        text, old = "\n".join(lines), "\n".join(edit.old).strip()
        # A part of a line counts where it begins and ends at the edge of a word or a number.
        before, _, after = text.partition(old)
        cuts_a_word = re.search(r"\w\w|\d\.", before[-1:] + old[0]) or re.search(r"\w\w|\d\.", old[-1] + after[:1])
        if text.count(old) != 1 or cuts_a_word:
            raise PatchError(_misfit(wanted, haystack, text.count(old)))
        return (before + "\n".join(edit.new).strip() + after).split("\n")
    index = haystack.count("\n", 0, first)
    if haystack.find(needle, first + 1) >= 0:
        index = bisect_left(rows, edit.line - 1 + moved) if edit.line else len(rows)
        if [lines[at].strip() for at in rows[index : index + len(wanted)]] != wanted:
            raise PatchError(_misfit(wanted, haystack, haystack.count(needle) + 1))
    # Blank lines around the quoted ones stay as the file has them.
    lead, tail = (next(at for at, line in enumerate(old) if line.strip()) for old in (edit.old, edit.old[::-1]))
    new = _without_blanks(_without_blanks(edit.new, lead)[::-1], tail)[::-1]
    return [*lines[: rows[index]], *new, *lines[rows[index + len(wanted) - 1] + 1 :]]


def _misfit(wanted: list[str], haystack: str, places: int) -> str:
    """Names the line that is at fault, which is seldom the first."""
    if places > 1:
        return f"the text that an edit replaces is in the file more than once, so quote more lines ({wanted[0][:80]})"
    if absent := next((line for line in wanted if f"\n{line}\n" not in haystack), None):
        return f"an edit quotes a line that is not in the file ({absent[:80]})"
    return f"an edit quotes lines that do not follow one another in the file ({wanted[0][:80]})"


def _without_blanks(lines: list[str], most: int) -> list[str]:
    return lines[next((at for at, line in enumerate(lines[:most]) if line.strip()), most) :]
