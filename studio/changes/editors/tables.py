"""A list's columns, for static/changes/editors/table.js."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Any, Literal

from django.utils.translation import pgettext_lazy

from modify.values.constants import COLOUR, spoken

MAX_COLUMNS = 16
MAX_SPREAD = 8
ANSWER = re.compile("answer|correct|right|^ans$|^a$")
# The keys that lists of content mostly have, so that their columns can be headed in the reader's language.
TITLES = {
    "question": pgettext_lazy("column", "question"),
    "answer": pgettext_lazy("column", "answer"),
    "wrong": pgettext_lazy("column", "wrong answer"),
    "options": pgettext_lazy("column", "option"),
    "choices": pgettext_lazy("column", "option"),
    "word": pgettext_lazy("column", "word"),
    "meaning": pgettext_lazy("column", "meaning"),
    "hint": pgettext_lazy("column", "hint"),
    "name": pgettext_lazy("column", "name"),
    "text": pgettext_lazy("column", "text"),
    "note": pgettext_lazy("column", "note"),
    "count": pgettext_lazy("column", "count"),
    "speed": pgettext_lazy("column", "speed"),
    "prices": pgettext_lazy("column", "price"),
}
Path = tuple[str | int, ...]


@dataclass(frozen=True)
class Column:
    """`path` leads from a row to the cell. A `pick` is the place of the right answer in the row's list of options."""

    path: Path
    kind: Literal["text", "number", "switch", "choice", "pick", "lines", "source"]
    title: str
    # What a new row starts with. An optional cell that is empty is left out of its row.
    default: Any = ""
    optional: bool = False
    # As (value, name).
    choices: list[tuple[Any, str]] = field(default_factory=list)


def columns_of(rows: Sequence[Any], menu: dict[str, str]) -> list[Column]:
    """None at all, if the rows are too unlike each other to be a table."""
    columns = list(columns_at((), rows, menu, optional=False)) if rows else []
    if len(columns) > MAX_COLUMNS or [column.kind for column in columns] == ["source"]:
        return []
    return with_letters([as_pick(column, columns, rows) for column in columns])


def columns_at(path: Path, values: Sequence[Any], menu: dict[str, str], *, optional: bool) -> Iterator[Column]:
    def are(*types: type) -> bool:
        return all(type(value) in types for value in values)

    def column(kind: Any, default: Any = values[0], **more: Any) -> Column:
        return Column(path, kind, title_of(path), None if optional else default, optional, **more)

    items = [item for value in values if isinstance(value, list) for item in value]
    is_flat = are(list) and bool(items) and not any(isinstance(item, list | dict) for item in items)
    is_words = is_flat and all(isinstance(item, str) for item in items)
    if are(dict) and all(values) and not optional:
        for key in dict.fromkeys(key for value in values for key in value):
            found = [value[key] for value in values if key in value]
            yield from columns_at((*path, key), found, menu, optional=len(found) < len(values))
    elif is_flat and not optional and all(values) and (width := max(map(len, values))) <= MAX_SPREAD:
        for index in range(width):
            found = [value[index] for value in values if index < len(value)]
            # A question may have fewer options than the others, but a pair needs both its halves.
            can_lack = len(found) < len(values) or (is_words and bool(path) and index > 0 and "" not in items)
            yield from columns_at((*path, index), found, menu, optional=can_lack)
    elif is_words and all(item and "\n" not in item for item in items):
        yield column("lines", [])
    elif are(str) and all(value in menu for value in values):
        yield column("choice", choices=list(menu.items()))
    elif are(str):
        yield column("text", values[0] if COLOUR.fullmatch(values[0]) else "")
    else:
        yield column("switch" if are(bool) else "number" if are(int, float) else "source")


def title_of(path: Path) -> str:
    words = [spoken(str(key)) for key in path]
    return " ".join(str(TITLES.get(word, word)) for word in words).capitalize()


def option_columns(columns: Sequence[Column]) -> list[Column]:
    """The columns of a record's list, if it has just one."""
    spread = [column for column in columns if len(column.path) == 2 and isinstance(column.path[1], int)]
    return spread if len({column.path[0] for column in spread}) == 1 else []


def as_pick(column: Column, columns: Sequence[Column], rows: Sequence[Any]) -> Column:
    """People count options from A and code counts from 0, so `answer: 2` is shown as C."""
    options = option_columns(columns)
    key = column.path[0] if len(column.path) == 1 else ""
    if column.kind != "number" or column.optional or len(options) < 2 or not ANSWER.search(str(key).lower()):
        return column
    used = {row[key] for row in rows}
    first = 0 if 0 in used else 1
    # With neither end in use, nothing tells from where the code counts.
    if not (used & {0, len(options)} and used <= set(range(first, first + len(options)))):
        return column
    choices = [(first + index, ascii_uppercase[index]) for index in range(len(options))]
    return replace(column, kind="pick", default=None, choices=choices)


def with_letters(columns: list[Column]) -> list[Column]:
    """Head the options with the letters that a pick uses."""
    options = option_columns(columns) if any(column.kind == "pick" for column in columns) else []
    letters = {column.path: letter for column, letter in zip(options, ascii_uppercase, strict=False)}
    return [replace(column, title=letters.get(column.path, column.title)) for column in columns]
