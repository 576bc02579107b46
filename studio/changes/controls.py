"""Constants as form controls, and a form's text as edits."""

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, cast, get_args

from pydantic import JsonValue

from harness.messages import say
from harness.project.files import Files
from modify.change import ChangeError, Edit, EditKind
from modify.constants import Constant, find_constant, read_constants
from modify.plan import Knob

MAX_PARTS = 24
Widget = Literal["slider", "colour", "switch", "text", "lines", "picture"]


@dataclass(frozen=True)
class Control:
    """`value` is what the control starts at: the knob's own, or the one that a plan proposes."""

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
        return as_text(self.knob.value)

    @property
    def rows(self) -> int:
        return min(self.text.count("\n") + 1, 12)

    @property
    def slider(self) -> dict[str, str]:
        """With no range in its comment, a slider runs from zero to twice the value, and the number box is free."""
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
    """A small object, or a list of colours or ranged numbers, is tuned part by part; a layout is one value."""
    for constant in read_constants(files).values():
        leaves = list(constant.leaves())
        by_part = isinstance(constant.value, dict) or all(leaf.is_colour or leaf.range for leaf in leaves)
        yield from leaves if by_part and 0 < len(leaves) <= MAX_PARTS else [constant]


def control_of(constant: Constant, kind: EditKind | None = None) -> Control:
    kind = kind or ("level" if isinstance(constant.value, list | dict) else "config")
    return Control(Knob.of(kind, constant), constant.value)


def read_edits(files: Files, form: Mapping[str, object]) -> list[Edit]:
    """The fields named `kind:id`. A text constant takes its field as it is; any other reads it as JSON."""
    edits = []
    for field, text in form.items():
        kind, _, id = field.partition(":")
        if kind in get_args(EditKind):
            edits.append(read_edit(files, cast(EditKind, kind), id, str(text)))
    return edits


def read_edit(files: Files, kind: EditKind, id: str, text: str) -> Edit:
    is_text = isinstance(find_constant(files, kind, id).value, str)
    try:
        return Edit(kind=kind, id=id, value=text if is_text else json.loads(text))
    except (ValueError, RecursionError) as error:
        raise ChangeError(say("The value of {name} cannot be read: {error}", name=id, error=str(error)[:200])) from None
