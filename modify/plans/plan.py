"""A proposed change. Its mode, its least risk and whether it needs confirming are decided by code, never by a model."""

import json
from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field, JsonValue

from harness.messages import Message, say
from harness.project.files import Files
from harness.verdict import Record
from modify.change import Change, Edit, EditKind, Mode
from modify.plans.checks import check_change
from modify.values.constants import Constant, Range, find_constant, shown_name
from modify.values.legends import read_legend

Risk = Literal["low", "medium", "high"]
# These reach every part of a game.
FAR_REACHING = ("STAGE_WIDTH", "STAGE_HEIGHT", "BASE_URL")
MAX_LOW_RISK_EDITS = 3
MAX_BRIEF_CHARS = 200


class Knob(Record):
    """A constant or picture as a person sees it."""

    kind: EditKind
    id: str
    label: str
    value: JsonValue
    range: Range | None
    is_colour: bool
    is_whole: bool = False
    choices: dict[str, str] = Field({}, description="The only values that it may take, with their names.")

    @classmethod
    def of(cls, kind: EditKind, constant: Constant) -> Self:
        fields = ("id", "label", "value", "range", "is_colour", "is_whole", "choices")
        return cls(kind=kind, **{name: getattr(constant, name) for name in fields})

    @property
    def name(self) -> str:
        label = read_legend(self.label)[0] if self.kind == "level" else self.label
        return shown_name(self.id, label, self.value)


class Plan(Record):
    format: Literal[1] = 1
    change: Change
    old: list[Knob] = Field([], description="What each of the change's edits replaces.")
    risk: Risk
    rationale: str = ""
    clarify: Message | None = None

    @classmethod
    def question(cls, clarify: Message, rationale: str = "") -> Self:
        return cls(change=Change(category="unclear"), risk="high", rationale=rationale, clarify=clarify)

    @property
    def mode(self) -> Mode | None:
        return self.change.mode

    @property
    def needs_confirm(self) -> bool:
        return self.mode != "deterministic" or self.risk != "low"

    @property
    def summary(self) -> str:
        """One line in no particular language, such as `LIVES: 3 → 5`."""
        values = [
            f"{edit.id}: {brief(knob.value)} → {brief(edit.value)}"
            for knob, edit in zip(self.old, self.change.edits, strict=True)
        ]
        return "; ".join(filter(None, [self.change.intent, *values, *(f"− {says}" for says in self.change.retire)]))


def brief(value: JsonValue) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= MAX_BRIEF_CHARS and not text.startswith('"data:') else "…"


def make_plan(
    files: Files, change: Change, asset_origins: Sequence[str], *, claimed: Risk = "low", rationale: str = ""
) -> Plan:
    """Check a change, or raise ChangeError. A model's `claimed` risk may be above what code sees, but not below."""
    check_change(files, change, asset_origins)
    if change.category == "big-change":
        question = say("This needs a new game, made from the old design and your words. Make it?")
        return Plan(change=change, risk="high", rationale=rationale, clarify=question)
    old = [Knob.of(edit.kind, find_constant(files, edit.kind, edit.id)) for edit in change.edits]
    is_small = (
        change.mode == "deterministic"
        and not (change.retire or change.asks or change.ends_winning)
        and len(change.edits) <= MAX_LOW_RISK_EDITS
        and all(map(is_small_edit, old, change.edits))
    )
    risk = claimed if is_small or claimed == "high" else "medium"
    return Plan(change=change, old=old, risk=risk, rationale=rationale)


def is_small_edit(knob: Knob, edit: Edit) -> bool:
    old, new = knob.value, edit.value
    if edit.id in FAR_REACHING:
        return False
    if isinstance(old, int | float) and isinstance(new, int | float):
        return old != 0 and 0.5 <= new / old <= 2
    return not isinstance(old, list) or (isinstance(new, list) and len(old) == len(new))
