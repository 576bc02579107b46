"""What the browser saw of one run of a game. The gates read nothing else."""

import json
from functools import cached_property
from typing import Any, Literal

from pydantic import Json

from harness.verdict import HostEvent, Input, Levels, Record, Recording, Round, RunName, View

FRAMES_A_SECOND = 60
TAP_FRAME = 6  # When the start tap comes, in every run.


def to_frames(milliseconds: float) -> int:
    return round(milliseconds * FRAMES_A_SECOND / 1000)


def to_ms(frames: int) -> int:
    return round(frames * 1000 / FRAMES_A_SECOND)


def follow(view: Any, path: str) -> Any:
    """The value at a dotted path, or None."""
    for part in path.split("."):
        if isinstance(view, dict):
            view = view.get(part)
        elif isinstance(view, list | str) and part == "length":
            view = len(view)
        elif isinstance(view, list | str) and part.isdecimal() and int(part) < len(view):
            view = view[int(part)]
        else:
            return None
    return view


def is_number(value: object) -> bool:
    return type(value) in (int, float)


class Thing(Record):
    x: int
    y: int
    stands_out: bool


class Sample(Record):
    """One frame of the game's own drawing, measured."""

    frame: int
    playing: bool
    view: Json[View]
    picture: int
    flat: bool
    bright: int
    things: list[list[Thing]]  # For each `visible` path, those of its things that were on the stage.


class Fault(Record):
    """What ended a run on the spot."""

    kind: str
    text: str = ""
    stack: str = ""
    in_boot: bool = False


class Miss(Record):
    """What went against a gate without ending the run."""

    kind: str
    values: dict[str, str | int | float | None] = {}
    frame: int = 0
    view: View = {}


class RuleEnding(Record):
    kind: Literal["proved", "broken", "unreached", "no expect", "error", "hang", "crash", "endless", "too many"]
    frame: int = 0
    text: str = ""
    stack: str = ""
    view_before: str | None = None
    view: str | None = None
    view_after: str | None = None


class Run(Record):
    """One play of a fresh game. The probe and the player fill it in; a view that is a `str` is JSON."""

    name: RunName
    seed: int
    says: str | None = None  # The rule that played it.
    frame: int = 0
    finished: bool = False  # False if a fault, here or in another run, cut it short.
    left_out: bool = False  # A further seed for which there was no time.
    running: Literal["game", "bot", "rule"] = "game"  # When it ended.
    inputs_text: str = "[]"
    last_view: str = "null"
    view_before: str | None = None
    checkpoints: list[tuple[int, int]] = []  # A frame, and the hash of its view.
    fault: Fault | None = None
    misses: list[Miss] = []

    samples: list[Sample] = []
    # Taken in a replay when the samples above leave doubt: over the whole round, and where bot and idle round overlap.
    close_samples: list[Sample] = []
    paired_samples: list[Sample] = []
    shots: dict[str, str] = {}  # data: URLs.
    events: list[HostEvent] = []
    texts: list[str] = []
    screens_text: str = "[]"  # For judge/legibility.py.
    calls: dict[str, bool] = {}
    paths: list[bool | None] = []  # For each path of exportState, whether it held a value.

    start_view: View = {}  # Just after the start tap.
    start_frame: int = 0
    end_frame: int = 0
    round: Round | None = None  # The first.
    levels: Levels | None = None
    sentences: list[str] = []
    ending: RuleEnding | None = None
    frames_shown: int | None = None  # In half a second on the real clock.

    @cached_property
    def inputs(self) -> list[Input]:
        return list(json.loads(self.inputs_text))

    def recording(self, replay_seed: int) -> Recording:
        seed = None if self.seed == replay_seed else self.seed
        moment = self.ending.frame if self.ending else None
        return Recording(frames=self.frame, inputs=self.inputs, seed=seed, says=self.says, moment=moment)


Runs = dict[RunName, Run]
