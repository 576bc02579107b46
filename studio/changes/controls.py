"""Constants as form controls, and a form's text as edits."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Literal, cast, get_args

from django.utils.translation import gettext
from pydantic import JsonValue

from harness.messages import say
from harness.project.files import Files
from harness.project.literals import NotLiteral, exported_values, members, read_literal
from harness.project.syntax import parse, walk
from modify.change import ChangeError, Edit, EditKind
from modify.plans.plan import Knob
from modify.values.constants import Constant, find_constant, read_constants
from modify.values.legends import read_legend
from modify.values.literals import parts_of
from studio.changes.editors.grids import Grid, grid_of, rows_in
from studio.changes.editors.tables import Column, columns_of

MAX_PARTS = 24
MAX_MEMBERS = 100
EXCERPT_ROWS = 3
MAX_SOURCE_CHARS = 200_000
Widget = Literal["slider", "colour", "switch", "choice", "text", "lines", "table", "tiles", "picture"]


@dataclass(frozen=True)
class Control:
    """A constant as a form field. It starts at `value`: the constant's own, or the one that a plan proposes."""

    knob: Knob
    value: JsonValue
    # What a list's items may be chosen from.
    menu: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"{self.knob.kind}:{self.knob.id}"

    @property
    def widget(self) -> Widget:
        if self.knob.kind == "asset" and self.knob.id != "BASE_URL":
            return "picture"
        if self.knob.is_colour:
            return "colour"
        if self.knob.choices:
            return "choice"
        if self.grid:
            return "tiles"
        if self.columns:
            return "table"
        match self.knob.value:
            case bool():
                return "switch"
            case int() | float():
                return "slider"
            case str() if "\n" not in f"{self.knob.value}{self.value}":
                return "text"
        return "lines"

    @cached_property
    def grid(self) -> Grid | None:
        return grid_of(self.knob.value, self.knob.id, self.knob.label)

    @cached_property
    def columns(self) -> list[Column]:
        return columns_of(self.knob.value, self.menu) if isinstance(self.knob.value, list) else []

    @property
    def has_words(self) -> bool:
        """Whether it is more than bare numbers, which tell nothing without a label."""
        if self.widget == "table":
            return any(column.kind not in ("number", "switch") for column in self.columns)
        return self.widget not in ("slider", "switch")

    @property
    def title(self) -> str:
        """A grid's legend is shown on its brushes instead."""
        return read_legend(self.knob.name)[0] if self.grid else self.knob.name

    @property
    def layout(self) -> str:
        """What the script of a table or a grid is told."""
        layout = asdict(self.grid) if self.grid else {"columns": [asdict(column) for column in self.columns]}
        return json.dumps(layout | {"is_text": isinstance(self.value, str)}, ensure_ascii=False)

    def excerpt(self, value: JsonValue, other: JsonValue) -> str:
        """A list in plain words, from its first item that the other does not have there."""
        if self.grid and not self.grid.is_list:
            return "\n".join(rows_in(value))
        items, others = list(parts_of(value).values()), list(parts_of(other).values())
        at = next((at for at, item in enumerate(items) if others[at : at + 1] != [item]), len(items) - 1)
        if self.grid and items:
            level = parts_of(items[at]).get(self.grid.key) if self.grid.key else items[at]
            heading = gettext("Level %(number)d of %(count)d") % {"number": at + 1, "count": len(items)}
            return "\n".join([heading, *rows_in(level)])
        shown = list(enumerate(items, 1))[max(at, 0) :][:EXCERPT_ROWS]
        lines = [f"{number}. {in_words(item)}" for number, item in shown]
        return "\n".join([gettext("Rows: %(count)d") % {"count": len(items)}, *lines])

    @property
    def text(self) -> str:
        return as_text(self.value)

    @property
    def old_text(self) -> str:
        if self.grid or self.columns:
            return self.excerpt(self.knob.value, self.value)
        return self.knob.choices.get(str(self.knob.value)) or as_text(self.knob.value)

    @property
    def new_text(self) -> str:
        if self.grid or self.columns:
            return self.excerpt(self.value, self.knob.value)
        return self.knob.choices.get(self.text, self.text)

    @property
    def choices(self) -> list[tuple[str, str]]:
        return list(self.knob.choices.items())

    @property
    def rows(self) -> int:
        """The text box's height in lines. On a phone, a text wraps at about 40 bytes."""
        return min(len(self.text.encode()) // 40 + 1 if self.widget == "text" else self.text.count("\n") + 1, 12)

    @property
    def slider(self) -> dict[str, str]:
        """The slider's ends and step: the constant's range, or else from zero to twice the value."""
        numbers = [number for number in (self.knob.value, self.value) if isinstance(number, int | float)]
        low, high = self.knob.range or (2 * min(0, *numbers), 2 * max(0, *numbers) or (0 if min(numbers) else 10))
        step = 10.0 ** math.floor(math.log10((high - low) / 40 or 1))
        if high - low > 1 and all(float(number).is_integer() for number in (low, high, *numbers)):
            step = max(step, 1)
            while step > 1 and any(number % step for number in (low, high, *numbers)):
                step /= 10
        return {"min": f"{low:.15g}", "max": f"{high:.15g}", "step": f"{step:.15g}"}


def as_text(value: JsonValue) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and any(isinstance(item, str | list | dict) for item in value):
        return "[\n" + ",\n".join(f"  {json.dumps(item, ensure_ascii=False)}" for item in value) + "\n]"
    return json.dumps(value, ensure_ascii=False)


def in_words(value: JsonValue) -> str:
    return " · ".join(map(in_words, parts_of(value).values())) if isinstance(value, list | dict) else as_text(value)


def tunable_constants(files: Files) -> Iterator[Constant]:
    for constant in read_constants(files).values():
        yield from tunable_parts(constant)


def tunable_parts(constant: Constant) -> Iterator[Constant]:
    """An object, or a short list of colours or ranged numbers, is tuned part by part. One of vectors stays whole."""
    parts = list(constant.parts.values())
    if isinstance(constant.value, dict):
        vectors = (isinstance(part.value, list) and all(type(n) in (int, float) for n in part.value) for part in parts)
        by_part = len(parts) <= MAX_MEMBERS and (bool(constant.range) or not all(vectors))
    else:
        by_part = len(parts) <= MAX_PARTS and all(not part.parts and (part.is_colour or part.range) for part in parts)
    if parts and by_part:
        for part in parts:
            yield from tunable_parts(part)
    else:
        yield constant


def control_of(constant: Constant, kind: EditKind | None = None) -> Control:
    kind = kind or ("level" if isinstance(constant.value, list | dict) else "config")
    return Control(Knob.of(kind, constant), constant.value, constant.menu)


def read_edits(files: Files, form: Mapping[str, object]) -> list[Edit]:
    """The fields named `kind:id`, each read as the type that its constant has."""
    edits = []
    for name, text in form.items():
        kind, _, id = name.partition(":")
        if kind in get_args(EditKind):
            old = find_constant(files, cast(EditKind, kind), id).value
            edits.append(Edit(kind=cast(EditKind, kind), id=id, value=read_value(id, str(text), old)))
    return edits


def read_value(id: str, text: str, old: JsonValue) -> JsonValue:
    if isinstance(old, str):
        return text.replace("\r\n", "\n")
    if type(old) not in (int, float):
        return read_source(id, text)
    try:
        number = float(text)
    except ValueError:
        raise ChangeError(say("{name} must be a number.", name=id)) from None
    return int(number) if number.is_integer() else number


def read_source(id: str, text: str) -> JsonValue:
    """A value as core.js would have it, so single quotes and a last comma are fine."""
    if len(text) > MAX_SOURCE_CHARS:
        raise ChangeError(say("{name} is too long; the limit is {limit} characters.", name=id, limit=MAX_SOURCE_CHARS))
    root = parse(f"export const value = {text}").root_node
    values = [node for _, node in exported_values(root)]
    with suppress(NotLiteral):
        if len(values) == len(members(root)) == 1 and not root.has_error:
            return read_literal(values[0]).value
    faults = [node for node in walk(root) if node.is_error or node.is_missing or node.type == "identifier"][1:]
    line = faults[0].start_point.row + 1 if faults else 1
    message = say("{name} cannot be read near line {line}. Check its brackets, commas and quotes.", name=id, line=line)
    raise ChangeError(message)
