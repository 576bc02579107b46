"""Advice on where things belong, so that a creator can change them later. It never fails a game."""

from collections.abc import Iterator

import emoji
from tree_sitter import Node

from generation.starters.kit import without_kit
from harness.project.files import BOT_FILE, RULES_FILE, SPEC_FILE, Files
from harness.project.syntax import line_of, parse, text_of, walk

# Numbers that are arithmetic, not tuning: halves, indexes, percentages, degrees and milliseconds.
PLAIN_NUMBERS = frozenset(("0", "1", "2", "3", "4", "0.5", "60", "100", "180", "360", "1000"))
MAX_PLACES = 8


def soft_check(files: Files) -> list[str]:
    numbers: dict[str, None] = {}
    art: dict[str, None] = {}
    for name, text in without_kit(files).items():
        if name in (SPEC_FILE, BOT_FILE, RULES_FILE, "assets.js"):
            continue
        for node in walk(parse(text).root_node):
            place = f"{name}:{line_of(node)}"
            if node.type == "number" and is_tunable(name, node):
                numbers[f"{place} ({text_of(node)})"] = None
            elif node.type == "string_fragment" and is_art(name, text_of(node)):
                art[place] = None
    return [
        *advise("Tunable numbers belong in core.js, as labelled constants", list(numbers)),
        *advise("Art belongs in IMAGE_FILES of assets.js", list(art)),
    ]


def is_tunable(name: str, number: Node) -> bool:
    """In the rules, any telling number. In drawing code, where most numbers are shapes, only a named constant."""
    if name == "core.js" or text_of(number) in PLAIN_NUMBERS:
        return False
    return name == "game-logic.js" or text_of(number.parent and number.parent.child_by_field_name("name")).isupper()


def is_art(name: str, text: str) -> bool:
    if text.startswith(("data:image/", "<svg")):
        return True
    return name != "core.js" and emoji.is_emoji(text) and text != "♥"


def advise(advice: str, places: list[str]) -> Iterator[str]:
    if places:
        yield f"{advice}: {', '.join(places[:MAX_PLACES])}{' and more' if len(places) > MAX_PLACES else ''}."
