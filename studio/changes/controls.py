"""Constants as form controls, and a form's text as edits."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, cast, get_args

from pydantic import JsonValue

from harness.messages import say
from harness.project.files import Files
from harness.project.literals import NotLiteral, exported_values, members, read_literal
from harness.project.syntax import parse, walk
from modify.change import ChangeError, Edit, EditKind
from modify.plans.plan import Knob
from modify.values.constants import Constant, find_constant, read_constants

MAX_PARTS = 24
MAX_SOURCE_CHARS = 200_000
Widget = Literal["slider", "colour", "switch", "choice", "text", "lines", "picture"]


@dataclass(frozen=True)
class Control:
    """A constant as a form field. It starts at `value`: the constant's own, or the one that a plan proposes."""

    knob: Knob
    value: JsonValue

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
        match self.knob.value:
            case bool():
                return "switch"
            case int() | float():
                return "slider"
            case str() if "\n" not in f"{self.knob.value}{self.value}":
                return "text"
        return "lines"

    @property
    def text(self) -> str:
        return as_text(self.value)

    @property
    def old_text(self) -> str:
        return self.knob.choices.get(str(self.knob.value)) or as_text(self.knob.value)

    @property
    def new_text(self) -> str:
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


def tunable_constants(files: Files) -> Iterator[Constant]:
    """A small flat object, or a list of colours or ranged numbers, is tuned part by part; a layout is one value."""
    for constant in read_constants(files).values():
        leaves = list(constant.leaves())
        is_flat = isinstance(constant.value, dict) and not any(part.parts for part in constant.parts.values())
        by_part = is_flat or all(leaf.is_colour or leaf.range for leaf in leaves)
        yield from leaves if by_part and 0 < len(leaves) <= MAX_PARTS else [constant]


def control_of(constant: Constant, kind: EditKind | None = None) -> Control:
    kind = kind or ("level" if isinstance(constant.value, list | dict) else "config")
    return Control(Knob.of(kind, constant), constant.value)


def read_edits(files: Files, form: Mapping[str, object]) -> list[Edit]:
    """The fields named `kind:id`, each read as the type that its constant has."""
    edits = []
    for field, text in form.items():
        kind, _, id = field.partition(":")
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
