"""Two projects' differences, line by line, for a page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice
from typing import Literal

from generation.replies.listing import hide_urls
from harness.project.files import Files
from modify.proving.manifest import changed_files
from modify.values.constants import read_assets

MAX_LINES = 1500
WORD = re.compile(r"#?\w+(?:\.\d+)?|.")


@dataclass(frozen=True)
class Line:
    """`marked` is the stretch that differs from the line's counterpart."""

    kind: Literal["same", "removed", "added", "gap"]
    old_number: int | None = None
    new_number: int | None = None
    before: str = ""
    marked: str = ""
    after: str = ""


@dataclass(frozen=True)
class FileDiff:
    name: str
    lines: list[Line]
    added: int
    removed: int
    cut_short: bool


def diff_projects(old: Files, new: Files) -> list[FileDiff]:
    diffs = []
    for name in changed_files(old, new):
        old_lines, new_lines = (hide_urls(files.get(name, "")).splitlines() for files in (old, new))
        lines = list(islice(diff_lines(old_lines, new_lines), MAX_LINES + 1))
        kinds = [line.kind for line in lines]
        diffs.append(
            FileDiff(name, lines[:MAX_LINES], kinds.count("added"), kinds.count("removed"), len(lines) > MAX_LINES)
        )
    return diffs


def changed_pictures(old: Files, new: Files) -> list[tuple[str, str, str]]:
    """Key, old address and new address."""
    before, after = ({id: str(asset.value) for id, asset in read_assets(files).items()} for files in (old, new))
    pictures = [(id, before.get(id, ""), after.get(id, "")) for id in before | after if id != "BASE_URL"]
    return [(id, was, now) for id, was, now in pictures if was != now]


def diff_lines(old: list[str], new: list[str]) -> Iterator[Line]:
    for index, group in enumerate(SequenceMatcher(None, old, new).get_grouped_opcodes()):
        if index:
            yield Line("gap")
        for tag, old_start, old_end, new_start, new_end in group:
            olds, news = range(old_start, old_end), range(new_start, new_end)
            if tag == "equal":
                yield from (Line("same", at + 1, to + 1, old[at]) for at, to in zip(olds, news, strict=True))
            elif len(olds) == len(news):
                pairs = list(zip(olds, news, strict=True))
                yield from (Line("removed", at + 1, None, *mark(old[at], new[to])) for at, to in pairs)
                yield from (Line("added", None, to + 1, *mark(new[to], old[at])) for at, to in pairs)
            else:
                yield from (Line("removed", at + 1, None, old[at]) for at in olds)
                yield from (Line("added", None, to + 1, new[to]) for to in news)


def mark(line: str, other: str) -> tuple[str, str, str]:
    """Split a line into the words that it shares with the other at its start, the rest, and those at its end."""
    words, others = WORD.findall(line), WORD.findall(other)
    start = shared(words, others)
    end = len(words) - shared(words[start:][::-1], others[start:][::-1])
    return "".join(words[:start]), "".join(words[start:end]), "".join(words[end:])


def shared(one: list[str], other: list[str]) -> int:
    pairs = list(zip(one, other, strict=False))
    return next((at for at, (left, right) in enumerate(pairs) if left != right), len(pairs))
