"""What a new value does: the same seed and inputs are played with it and without it, and the two runs compared."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import Literal

from pydantic import Field, JsonValue

from harness.judge import Judge
from harness.messages import Message, say
from harness.project import Files
from harness.validate import InvalidGame
from harness.verdict import Moment, Record, Recording, Replay, RunName
from modify.change import Edit
from modify.edits import apply_edits
from modify.literals import parts_of, same_shape, same_value

FRAMES_PER_SECOND = 60
MAX_MOVED = 5
OPENING_FRAMES = 190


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
    """Each edit is compared with the game that has all the others, so that one cannot take credit for another."""
    effects: dict[str, Effect] = {}

    def retrace_without(edit: Edit, run: RunName, part: Replay) -> list[Moment]:
        try:
            old = judge.build(apply_edits(before, [other for other in edits if other is not edit]))
        except InvalidGame:
            return []
        return judge.retrace(old, part, run=run)

    with ThreadPoolExecutor(2) as pool:
        for run, part in stretches(replay):
            if unseen := [edit for edit in edits if edit.id not in effects]:
                new = pool.submit(judge.retrace, bundle, part, run=run)
                for edit, old in zip(
                    unseen, pool.map(partial(retrace_without, run=run, part=part), unseen), strict=True
                ):
                    if effect := compare_runs(edit.id, run, old, new.result()):
                        effects[edit.id] = effect
    unreached = say("Not reached: the bot's rounds were the same with the old value and the new.")
    return [effects.get(edit.id) or Effect(name=edit.id, message=unreached) for edit in edits]


def stretches(replay: Replay) -> Iterator[tuple[RunName, Replay]]:
    """Cheapest first. Most values show in the opening seconds; only the idle round may show a loss."""
    bot = replay.runs["bot"]
    if bot.frames > OPENING_FRAMES:
        yield "bot", Replay(seed=replay.seed, runs={"bot": Recording(frames=OPENING_FRAMES, inputs=bot.inputs)})
    yield "bot", replay
    if "idle" in replay.runs:
        yield "idle", replay


def compare_runs(name: str, run: RunName, old: Sequence[Moment], new: Sequence[Moment]) -> Effect | None:
    """The first difference in the view, or failing that in the picture, or in the calls to the engine."""
    pairs = list(zip(old, new, strict=False))
    if not pairs:
        return Effect(name=name, message=say("The game does not run without this value, so it could not be compared."))
    for one, other in pairs:
        if moved := list(islice(differences("", one.view, other.view), MAX_MOVED)):
            message = say("With the same inputs, play first differs at {seconds} s.", seconds=seconds(one))
            return Effect(name=name, seen_in="view", message=message, run=run, frame=one.frame, moved=moved)
    for one, other in pairs:
        if one.picture != other.picture:
            message = say("With the same inputs, the picture first differs at {seconds} s.", seconds=seconds(one))
            return Effect(name=name, seen_in="picture", message=message, run=run, frame=one.frame)
    for one, other in pairs:
        if one.engine != other.engine:
            message = say("With the same inputs, sounds or effects first differ at {seconds} s.", seconds=seconds(one))
            return Effect(name=name, seen_in="engine", message=message, run=run, frame=one.frame)
    return None


def seconds(moment: Moment) -> str:
    return f"{moment.frame / FRAMES_PER_SECOND:.1f}"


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
