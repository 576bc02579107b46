"""What the browser saw of one run of a game. The gates read nothing else."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import Json

from harness.messages import Message
from harness.verdict import HostEvent, Input, Record, Round, RunName, View

FRAMES_A_SECOND = 60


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


class Sighting(Record):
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
    things: list[list[Sighting]]  # For each `visible` path, those of its things that were on the stage.


@dataclass
class Fault(Exception):
    """Something that fails a gate on the spot, and ends the run."""

    gate: str
    message: Message
    stack: str = ""


@dataclass
class Observations:
    name: RunName
    frame: int = 0
    view: View = field(default_factory=dict)
    view_before: View = field(default_factory=dict)
    inputs: list[Input] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    # Taken in a replay when the samples above leave doubt: over the whole round, and where bot and idle round overlap.
    close_samples: list[Sample] = field(default_factory=list)
    paired_samples: list[Sample] = field(default_factory=list)
    events: list[HostEvent] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    calls: set[str] = field(default_factory=set)
    paths_seen: set[str] = field(default_factory=set)
    fault: Fault | None = None
    finished: bool = False  # False if a fault, here or in another run, cut it short.

    first_view: View = field(default_factory=dict)
    start_view: View = field(default_factory=dict)  # Just after the start tap.
    start_frame: int = 0
    taps_on_release: bool = False  # The start tap took effect only after the press.
    end_frame: int = 0
    round: Round | None = None
    # By gate, the first thing that went against it without ending the run, and the frame at which it did.
    misses: dict[str, tuple[Message, int]] = field(default_factory=dict)
    views_at_misses: dict[int, View] = field(default_factory=dict)
    notes: dict[str, Message] = field(default_factory=dict)  # By gate, what was measured in its favour.

    def miss(self, gate: str, message: Message) -> None:
        self.misses.setdefault(gate, (message, self.frame))
        self.views_at_misses[self.frame] = self.view
