"""Levels that are drawn in characters, and the brushes to paint them with, for static/changes/editors/grid.js."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from modify.values.constants import COLOUR
from modify.values.legends import read_legend
from studio.changes.editors.tables import Column, columns_of

MAX_BRUSHES = 24
MAX_SIDE = 100
LEVEL_NAME = re.compile("level|map|layout|grid|maze|board|pattern|stage|puzzle|brick|tile|关卡|地图|布局|迷宫", re.I)
WORDS_NAME = re.compile("word|name|title|text|hint|answer|question|solution|单词|词语|名", re.I)
FLOOR = re.compile("floor|empty|ground|blank|nothing|地板|地面|空", re.I)
PLAYER = re.compile("player|hero|start|玩家|主角|起点", re.I)


@dataclass(frozen=True)
class Brush:
    """One that `is_single`, such as the player, moves when it is painted."""

    character: str
    name: str
    is_single: bool


@dataclass(frozen=True)
class Grid:
    """The value is one level, or else a list of them. A level that is a record has its rows under `key`."""

    is_list: bool
    key: str | None
    columns: list[Column]
    brushes: list[Brush]
    floor: str
    max_side: int = MAX_SIDE


def rows_in(level: Any) -> list[str]:
    """A level may be a list of texts, one text of several lines, or a list of lists of digits."""
    if isinstance(level, str):
        return level.strip("\n").split("\n") if "\n" in level.strip() else []
    if not isinstance(level, list):
        return []
    if all(isinstance(row, str) and "\n" not in row for row in level):
        return level
    is_digits = all(isinstance(row, list) and all(type(n) is int and 0 <= n <= 9 for n in row) for row in level)
    return ["".join(map(str, row)) for row in level] if is_digits and len(level) > 2 else []


def are_drawings(levels: Sequence[list[str]], name: str) -> bool:
    """Words of one length, sums and colours are rows of characters too. A drawing repeats a few, and spells nothing."""
    rows = [row for level in levels for row in level]
    counts = Counter("".join(rows))
    if not (all(levels) and 0 < len(counts) <= min(MAX_BRUSHES, counts.total() / 2)):
        return False
    if max(map(len, [*levels, *rows])) > MAX_SIDE or all(map(COLOUR.fullmatch, rows)):
        return False
    if counts["#"] >= 0.15 * counts.total():
        return True
    spells = any(len(set(run)) > 2 for row in rows for run in re.findall("[a-z]{3,}", row))
    is_even = all(len(set(map(len, level))) == 1 for level in levels)
    is_named = LEVEL_NAME.search(name) and not WORDS_NAME.search(name)
    return is_even and (counts["."] >= 0.4 * counts.total() or bool(is_named and not spells))


def grid_of(value: Any, id: str, label: str) -> Grid | None:
    title, legend = read_legend(label)
    name = f"{id} {title}"
    if are_drawings([rows_in(value)], name):
        return painted([rows_in(value)], legend, is_list=False, key=None, columns=[])
    if not (value and isinstance(value, list)):
        return None
    if are_drawings(levels := [rows_in(level) for level in value], name):
        return painted(levels, legend, is_list=True, key=None, columns=[])
    for key in value[0] if all(isinstance(level, dict) for level in value) else []:
        if are_drawings(levels := [rows_in(level.get(key)) for level in value], f"{key} {name}"):
            others = [{each: part for each, part in level.items() if each != key} for level in value]
            return painted(levels, legend, is_list=True, key=key, columns=columns_of(others, {}))
    return None


def painted(levels: Sequence[list[str]], legend: dict[str, str], **where: Any) -> Grid:
    texts = ["".join(level) for level in levels]
    # A variation selector is a part of the emoji before it.
    used = [character for character, _ in Counter(re.findall(".\ufe0f?", "".join(texts))).most_common()]
    brushes = [
        Brush(
            character,
            legend.get(character, ""),
            bool(PLAYER.search(legend[character]) if character in legend else character == "@")
            and all(text.count(character) == 1 for text in texts),
        )
        for character in dict.fromkeys([*legend, *used])
    ]
    floors = [character for character, name in legend.items() if FLOOR.search(name)]
    floors += [character for character in " .-_0" if character in used]
    return Grid(brushes=brushes, floor=[*floors, *used][0], **where)
