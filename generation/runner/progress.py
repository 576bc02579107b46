"""What a running graph announces. Only steps are stored; the rest is there to be watched."""

from collections.abc import Callable
from dataclasses import dataclass

from generation.runner.store import Checkpoint
from harness.messages import Message
from harness.verdict import Gate, Rule


@dataclass(frozen=True)
class StepStarted:
    number: int
    node: str
    title: Message


@dataclass(frozen=True)
class StepFinished:
    """Sent once the store has the step."""

    step: Checkpoint


@dataclass(frozen=True)
class TextWritten:
    """All that the running step's model has written so far. It starts over when a call is retried."""

    text: str


@dataclass(frozen=True)
class GateJudged:
    letter: str
    gate: Gate


@dataclass(frozen=True)
class RuleJudged:
    rule: Rule


@dataclass(frozen=True)
class ShotTaken:
    name: str
    png: bytes


Event = StepStarted | StepFinished | TextWritten | GateJudged | RuleJudged | ShotTaken
# An exception from the callback stops the run and reaches its caller; that is how a job is cancelled.
Progress = Callable[[Event], None]
