"""Reads the "Label: text" lines of a design."""

import re

MAX_LISTED = 12
NEXT_LABEL = re.compile(r"^[#* ]*+(?!stage)[a-z]{3,10}+[* ]*+[:：]", re.MULTILINE | re.IGNORECASE)


def _find(text: str, label: str) -> re.Match[str] | None:
    return re.search(rf"^[-#* \t]*+(?:{label})[* \t]*+[:：](.*)", text, re.MULTILINE | re.IGNORECASE)


def labelled(text: str, label: str) -> str:
    """What follows "Label:" on a line, without its Markdown."""
    line = _find(text, label)
    return line[1].strip(' \t\r*`"“”') if line else ""


def count_listed(text: str, label: str) -> int:
    """How many items are numbered 1, 2, … under a label, on its line or below it."""
    if not (line := _find(text, label)):
        return 0
    following = NEXT_LABEL.search(text, line.end())
    rest = text[line.start(1) : following.start() if following else None]
    for number in range(1, MAX_LISTED + 1):
        if not (mark := re.search(rf"(?<![0-9A-Za-z.]){number}[.、)）:：](?!\d)", rest)):
            return number - 1
        rest = rest[mark.end() :]
    return MAX_LISTED
