"""What the judge found, and the evidence for it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, computed_field
from pydantic.alias_generators import to_camel

from harness.messages import Message, say

GATE_NAMES = {
    "A": say("boot"),
    "B": say("no errors"),
    "C": say("frame rate"),
    "D": say("draws"),
    "E": say("alive"),
    "F": say("engine"),
    "G": say("input matters"),
    "H": say("progress and latch"),
    "I": say("control"),
}
Stage = Literal["validate", "build", "play"]
RunName = Literal["bot", "idle", "random", "control", "touch", "clock"]
RUN_NAMES: dict[RunName, Message] = {
    "bot": say("the bot's round"),
    "idle": say("the idle round"),
    "random": say("random taps and keys"),
    "control": say("the control check"),
    "touch": say("the run by touch"),
    "clock": say("the run on the real clock"),
}
SHOTS = ("first-paint.png", "mid-play.png", "after-play.png")

View = dict[str, Any]
# [frame, "move" | "press" | "release", x, y] or [frame, "keyDown" | "keyUp", code]; sent after `frame` frames had run.
Input = list[Any]


class Record(BaseModel):
    """Snake case in Python, camel case in JSON."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, serialize_by_alias=True)


class Gate(Record):
    status: Literal["pass", "fail", "skip"]
    message: Message
    run: RunName | None = None
    frame: int | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def detail(self) -> str:
        return str(self.message)


class Round(Record):
    """How a round stood when it ended, or when the judge stopped waiting for its end."""

    ended: bool
    won: bool | None
    score: float
    duration_ms: int
    view: View


class HostEvent(Record):
    """A message that the host posted to its parent during the bot's round."""

    type: Literal["game_loaded", "game_start", "game_end", "game_error"]
    completed: bool | None = None
    score: float | None = None
    duration_ms: int | None = None
    message: str | None = None


class Verdict(Record):
    passed: bool = Field(alias="pass")
    stage: Stage
    gates: dict[str, Gate]
    problems: list[Message] = Field([], description="Why validation or the build failed.")
    feedback: str = Field("", description="What a repair is told.")
    round_ms: int = 0
    wall_ms: int = 0
    seed: int
    checksum: str = Field("", description="SHA-256 of the bundle that was played.")
    bot: Round | None = None
    idle: Round | None = None
    events: list[HostEvent] = []
    texts: list[str] = Field([], description="The distinct texts that the game drew, up to 200.")
    log: list[str] = Field([], description="The bot's round in a few lines.")

    @property
    def failed_gates(self) -> list[str]:
        return [letter for letter, gate in self.gates.items() if gate.status == "fail"]


class Recording(Record):
    frames: int
    inputs: list[Input]


class Replay(Record):
    """The content of replay.json: enough to play every run again."""

    seed: int
    runs: dict[RunName, Recording]


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    bundle: str | None = None
    # By file name: verdict.json always; replay.json and SHOTS as far as the game got.
    evidence: dict[str, bytes] = field(default_factory=dict)
