"""Move a change or a hand edit from the source that it was made on to a newer one, and find where the two collide."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from pydantic import JsonValue

from harness.messages import Message, say
from harness.project.files import Files
from modify.change import Change, ChangeError
from modify.plans.plan import brief
from modify.proving.rules import rule_sentences
from modify.values.constants import find_constant
from modify.values.literals import parts_of, same_shape, same_value


def rebase_change(change: Change, old: Files, new: Files) -> tuple[Change, list[Message]]:
    """The change for `new`, and what it would overwrite there. Values that `new` has already drop out."""
    edits, collisions = [], []
    for edit in change.edits:
        was = find_constant(old, edit.kind, edit.id)
        try:
            now = find_constant(new, edit.kind, edit.id).value
        except ChangeError:
            raise ChangeError(say("The game no longer has {name}.", name=was.name)) from None
        value, collides = merge_value(was.value, edit.value, now)
        if same_value(value, now):
            continue
        edits.append(edit.model_copy(update={"value": value}))
        if collides and (edit.kind == "asset" or isinstance(now, list | dict)):
            collisions.append(say("{name} has been changed since you asked.", name=was.name))
        elif collides:
            collisions.append(
                say("{name} is now {now}, no longer {was}.", name=was.name, now=brief(now), was=brief(was.value))
            )
    if change.mode == "deterministic" and not edits:
        raise ChangeError(say("It has these values already."))
    retire = [says for says in change.retire if says in rule_sentences(new)]
    if change.mode == "rules" and change.retire and not retire:
        raise ChangeError(say("It no longer has this rule."))
    return change.model_copy(update={"edits": edits, "retire": retire}), collisions


def merge_value(old: JsonValue, mine: JsonValue, theirs: JsonValue) -> tuple[JsonValue, bool]:
    """Both sides' changes, part by part, and whether any part collides. Where one does, mine is taken."""
    if same_value(old, mine):
        return theirs, False
    if not (same_shape(old, mine) and same_shape(old, theirs)):
        return mine, not (same_value(old, theirs) or same_value(mine, theirs))
    my_parts, their_parts = parts_of(mine), parts_of(theirs)
    merged = {key: merge_value(part, my_parts[key], their_parts[key]) for key, part in parts_of(old).items()}
    values = {key: value for key, (value, _) in merged.items()}
    return list(values.values()) if isinstance(old, list) else values, any(collides for _, collides in merged.values())


def merge_files(old: Files, mine: Files, theirs: Files, their_name: str) -> tuple[Files, list[tuple[str, int]]]:
    """Both sides' edits, and the file and line of each collision. There both texts stand, between marks."""
    merged, collisions = {}, []
    for name in theirs | mine:
        was, ours, now = old.get(name), mine.get(name), theirs.get(name)
        text = now if ours == was else ours
        if was not in (ours, now) and ours != now:
            text, lines = merge_text(was or "", ours or "", now or "", their_name)
            collisions += [(name, line) for line in lines]
        if text is not None:
            merged[name] = text
    return merged, collisions


@dataclass(frozen=True)
class Hunk:
    """One side puts `lines` in place of the old lines from `start` up to `end`."""

    start: int
    end: int
    lines: list[str]
    is_mine: bool


def merge_text(old: str, mine: str, theirs: str, their_name: str) -> tuple[str, list[int]]:
    """Merge line by line. Unlike in git, neighbouring lines do not collide, as core.js has a constant on each."""
    base = old.splitlines(keepends=True)
    hunks = [*hunks_of(base, mine, is_mine=True), *hunks_of(base, theirs, is_mine=False)]
    merged: list[str] = []
    collisions, done = [], 0
    for start, end, group in overlapping(hunks):
        merged += base[done:start]
        ours, now = (
            patched(base, start, end, [hunk for hunk in group if hunk.is_mine is side]) for side in (True, False)
        )
        if base[start:end] in (ours, now) or ours == now:
            merged += now if ours == base[start:end] else ours
        else:
            collisions.append(len(merged) + 1)
            marked = ["<<<<<<<", *ours, "=======", *now, f">>>>>>> {their_name}"]
            merged += [line if line.endswith("\n") else f"{line}\n" for line in marked]
        done = end
    return "".join(merged + base[done:]), collisions


def hunks_of(base: list[str], text: str, *, is_mine: bool) -> Iterator[Hunk]:
    lines = text.splitlines(keepends=True)
    for tag, start, end, new_start, new_end in SequenceMatcher(None, base, lines).get_opcodes():
        if tag == "replace" and end - start == new_end - new_start:
            for at, line in enumerate(lines[new_start:new_end], start):
                yield Hunk(at, at + 1, [line], is_mine)
        elif tag != "equal":
            yield Hunk(start, end, lines[new_start:new_end], is_mine)


def overlapping(hunks: list[Hunk]) -> list[tuple[int, int, list[Hunk]]]:
    """The hunks in groups that share old lines, or that add lines at the same place."""
    groups: list[tuple[int, int, list[Hunk]]] = []
    for hunk in sorted(hunks, key=lambda hunk: (hunk.start, hunk.end)):
        if groups and (hunk.start < groups[-1][1] or (hunk.start, hunk.end) == groups[-1][:2]):
            start, end, members = groups.pop()
            groups.append((start, max(end, hunk.end), [*members, hunk]))
        else:
            groups.append((hunk.start, hunk.end, [hunk]))
    return groups


def patched(base: list[str], start: int, end: int, hunks: list[Hunk]) -> list[str]:
    lines = []
    for hunk in hunks:
        lines += base[start : hunk.start] + hunk.lines
        start = hunk.end
    return lines + base[start:end]
