"""What the judge found, and the evidence for it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, computed_field
from pydantic.alias_generators import to_camel

from harness.messages import Message, say


class Letter(StrEnum):
    """The nine gates, by the letters that verdicts and pages give them."""

    BOOT = "A"
    NO_ERRORS = "B"
    FRAME_RATE = "C"
    DRAWS = "D"
    ALIVE = "E"
    ENGINE = "F"
    INPUT_MATTERS = "G"
    PROGRESS = "H"
    CONTROL = "I"


GATE_NAMES: dict[str, Message] = {
    Letter.BOOT: say("boot"),
    Letter.NO_ERRORS: say("no errors"),
    Letter.FRAME_RATE: say("frame rate"),
    Letter.DRAWS: say("draws"),
    Letter.ALIVE: say("alive"),
    Letter.ENGINE: say("engine"),
    Letter.INPUT_MATTERS: say("input matters"),
    Letter.PROGRESS: say("progress and latch"),
    Letter.CONTROL: say("control"),
}
Form = Literal["round", "levels", "endless", "open"]
NoteKind = Literal["cut off", "covered", "small", "faint", "button"]
Stage = Literal["validate", "build", "play"]
# A kind of run, and after a hyphen what tells it from the others of its kind: "bot", "bot-3", "rule-2-1".
RunName = str
RUN_NAMES = {
    "bot": say("the bot's round"),
    "idle": say("the idle round"),
    "rounds": say("five rounds in a row"),
    "random": say("random taps and keys"),
    "control": say("the control check"),
    "mouse": say("the run by mouse and keys"),
    "touch": say("the run by touch"),
    "clock": say("the run on the real clock"),
    "person": say("the recorded play"),
}
SHOTS = ("first-paint.png", "mid-play.png", "after-play.png")

View = dict[str, Any]
# [frame, type, *details], sent after `frame` frames had run. js/host/input.js reads them.
Input = list[Any]


class Record(BaseModel):
    """Snake case in Python, camel case in JSON."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, serialize_by_alias=True)


class Sighting(Record):
    """What was seen, and at which frame of which run of the replay."""

    message: Message
    run: RunName | None = None
    frame: int | None = None
    inherited: bool = Field(False, description="A fault that the change's base has too. It does not stop a pass.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def detail(self) -> str:
        return str(self.message)


class Gate(Sighting):
    status: Literal["pass", "fail", "skip"]


class Note(Sighting):
    """A text that is hard to read, or a button that is hard to hit."""

    kind: NoteKind


class Rule(Sighting):
    """One rule of rules.test.js, on the seed that decided its status."""

    says: str
    status: Literal["proved", "broken", "faulty", "unreached"]
    seed: int
    feedback: str = Field("", description="What whoever mends the game, or the rule, is told.")

    @property
    def failed(self) -> bool:
        return self.status in ("broken", "faulty") and not self.inherited


class Wins(Record):
    """The bot's first rounds, one a seed. A round whose view has no `won` is neither won nor lost."""

    played: int = 0
    won: int = 0
    lost: int = 0


class UnusedFunction(Record):
    file: str
    line: int
    code: str


class Round(Record):
    """How a round stood when it ended, or when the judge stopped waiting for its end."""

    ended: bool
    won: bool | None
    score: float
    duration_ms: int
    view: View


class Levels(Record):
    """How far the bot got in a game of levels."""

    count: int
    won: int
    start_frames: list[int] = Field(description="The frame of the bot's run at which each level began.")


class HostEvent(Record):
    """A message that the host posted to its parent during the bot's round."""

    type: Literal["game_loaded", "game_start", "game_level", "game_engaged", "game_end", "game_error"]
    completed: bool | None = None
    score: float | None = None
    duration_ms: int | None = None
    level: int | None = None
    level_count: int | None = None
    message: str | None = None


class Verdict(Record):
    passed: bool = Field(alias="pass")
    stage: Stage
    gates: dict[str, Gate]
    rules: list[Rule] = []
    problems: list[Message] = Field([], description="Why validation or the build failed.")
    feedback: str = Field("", description="What a repair is told.")
    explanation: list[Message] = Field([], description="The lines of `feedback`, so that they can be translated.")
    round_ms: int = 0
    played_ms: int = Field(0, description="The game time of everything that was played.")
    wall_ms: int = 0
    seed: int
    checksum: str = Field("", description="SHA-256 of the bundle that was played.")
    form: Form = "round"
    levels: Levels | None = None
    bot: Round | None = None
    idle: Round | None = None
    wins: Wins = Wins()
    never_ran: list[UnusedFunction] = Field([], description="Advice: the game's functions that no run reached.")
    legibility: list[Note] = Field([], description="Advice, from the frames of the bot's run that were painted.")
    runs_left_out: int = Field(0, description="Further seeds that were not played, as the game is long, slow or hung.")
    views: list[View] = Field([], description="Up to five, spread over the bot's round, with long lists cut.")
    events: list[HostEvent] = []
    texts: list[str] = Field([], description="The distinct texts that the game drew, up to 200.")
    log: list[str] = Field([], description="The bot's round in a few lines.")

    @property
    def failed_gates(self) -> list[str]:
        return [letter for letter, gate in self.gates.items() if gate.status == "fail" and not gate.inherited]

    @property
    def failed_rules(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.failed]


class Recording(Record):
    frames: int
    inputs: list[Input]
    seed: int | None = Field(None, description="Null for the replay's own.")
    storage: str | None = Field(None, description="The save that it started from, as JSON text. Null if empty.")
    says: str | None = Field(None, description="The rule that played this.")
    moment: int | None = Field(None, description="The frame at which that rule was decided.")

    def title(self, name: RunName) -> Message:
        kind = RUN_NAMES.get(name.partition("-")[0]) or say("the rule “{says}”", says=self.says or "")
        return kind if self.seed is None or self.says else say("{run}, on seed {seed}", run=kind, seed=self.seed)


class Replay(Record):
    """The content of replay.json: enough to play again the first seed's runs, each rule, and every run that failed."""

    seed: int
    runs: dict[RunName, Recording]


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    bundle: str | None = None
    # By file name: verdict.json always; replay.json and SHOTS as far as the game got.
    evidence: dict[str, bytes] = field(default_factory=dict)
