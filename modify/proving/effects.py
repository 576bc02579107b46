"""What a new value does: the same seed and inputs are played with it and without it, and the two runs compared."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Literal

from pydantic import Field, JsonValue

from harness.judge.pipeline import Judge
from harness.messages import Message, say
from harness.play.observations import FRAMES_A_SECOND
from harness.play.retrace import Divergence, Moment
from harness.project.files import Files
from harness.project.validate import InvalidGame
from harness.verdict import Record, Replay, RunName
from modify.change import Edit
from modify.values.edits import apply_edits
from modify.values.literals import parts_of, same_shape, same_value

MAX_MOVED = 5
# Only the idle round may show a loss.
RUNS: tuple[RunName, ...] = ("bot", "idle")
NOT_REACHED = say("Not reached: the bot's rounds were the same with the old value and the new.")
NOT_COMPARED = say("The game does not run without this value, so it could not be compared.")


class Moved(Record):
    """A part of the game's view that differed."""

    path: str
    old: JsonValue
    new: JsonValue


class Effect(Record):
    name: str
    seen_in: Literal["view", "picture", "engine"] | None = Field(None, description="Null if it was not reached.")
    message: Message
    run: RunName | None = None
    frame: int | None = None
    moved: list[Moved] = []


def measure_effects(judge: Judge, before: Files, edits: Sequence[Edit], bundle: str, replay: Replay) -> list[Effect]:
    """Replay the rounds without each edit in turn, but with the others, and say where play first differs."""
    rounds = Replay(seed=replay.seed, runs={run: replay.runs[run] for run in RUNS if run in replay.runs})
    without = {}
    for edit in edits:
        with suppress(InvalidGame):
            without[edit.id] = judge.build(apply_edits(before, [other for other in edits if other is not edit]))
    found = dict(zip(without, judge.retrace(list(without.values()), bundle, rounds), strict=True))
    return [
        describe(edit.id, found[edit.id]) if edit.id in found else Effect(name=edit.id, message=NOT_COMPARED)
        for edit in edits
    ]


def describe(name: str, found: Divergence | None) -> Effect:
    """The first difference in the view, or failing that in the drawing, or in the calls to the engine."""
    if found is None:
        return Effect(name=name, message=NOT_REACHED)
    pairs, run = list(zip(found.old, found.new, strict=False)), found.run
    for one, other in pairs:
        if moved := list(islice(differences("", json.loads(one.view), json.loads(other.view)), MAX_MOVED)):
            message = say("With the same inputs, play first differs at {seconds} s.", seconds=seconds(one))
            return Effect(name=name, seen_in="view", message=message, run=run, frame=one.frame, moved=moved)
    for one, other in pairs:
        if one.drawing != other.drawing:
            message = say("With the same inputs, the picture first differs at {seconds} s.", seconds=seconds(one))
            return Effect(name=name, seen_in="picture", message=message, run=run, frame=one.frame)
    for one, other in pairs:
        if one.engine != other.engine:
            message = say("With the same inputs, sounds or effects first differ at {seconds} s.", seconds=seconds(one))
            return Effect(name=name, seen_in="engine", message=message, run=run, frame=one.frame)
    return Effect(name=name, message=NOT_COMPARED)


def seconds(moment: Moment) -> str:
    return f"{moment.frame / FRAMES_A_SECOND:.1f}"


def differences(path: str, old: JsonValue, new: JsonValue) -> Iterator[Moved]:
    if same_value(old, new):
        return
    if isinstance(old, list) and isinstance(new, list) and len(old) != len(new):
        yield Moved(path=f"{path}.length", old=len(old), new=len(new))
    elif same_shape(old, new) or (isinstance(old, dict) and isinstance(new, dict)):
        old_parts, new_parts = parts_of(old), parts_of(new)
        for key in old_parts | new_parts:
            yield from differences(f"{path}.{key}" if path else key, old_parts.get(key), new_parts.get(key))
    else:
        yield Moved(path=path, old=old, new=new)
