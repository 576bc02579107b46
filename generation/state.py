"""What the graphs know between steps. Bundles and evidence are in the store, under a step's number."""

from typing import Literal

from pydantic import Field

from generation.asks import Ask
from generation.design import Design
from generation.review.findings import Finding, Opinion
from generation.rules.work import RuleWork
from generation.runner.graph import State
from generation.runner.store import BUNDLE, Store
from harness.messages import Message
from harness.project.files import Files
from harness.verdict import Judgement, Record, Verdict

MAX_REPAIRS = 5

Route = Literal["auto", "code", "starter"]


class Failure(Record):
    stage: Literal["extract", "validate", "build", "play", "rules", "proof"]
    summary: Message = Field(description="For people: what the next repair is mending.")
    feedback: str = Field(description="For the fix role: file, line, gate, and what was seen.")
    gates: list[str] = []
    rules: list[str] = []


class Attempt(Record):
    """One state of the code, and what became of it."""

    step: int
    source_hash: str
    changed: list[str]
    explanation: str = Field("", description="What the model said that it changed.")
    refusals: list[str] = Field([], description="The parts of the model's reply that were not used, and why.")
    failure: Failure | None = None


class Judged(Record):
    """A project, its verdict, and the step under which its evidence is stored."""

    step: int
    files: Files
    verdict: Verdict
    artifacts: list[str]
    fails_frozen: list[str] = Field([], description="The asks' rules that fail if the game stops after its start.")

    def judgement(self, store: Store) -> Judgement:
        evidence = {name: store.read(self.step, name) for name in self.artifacts}
        bundle = evidence.pop(BUNDLE, None)
        return Judgement(self.verdict, bundle.decode() if bundle else None, evidence)


class LoopState(State):
    """The state of the build, play and repair loop, which creating and changing a game share."""

    brief: str = Field("", description="What the game must be, for the fix role.")
    files: Files = {}
    base: Files = Field({}, description="The version that is being changed. A fault that it has too blocks nothing.")
    writable: list[str] | None = Field(None, description="The files that a model may write; null for any.")
    asks: list[Ask] = Field([], description="What this job was asked for, and how each stands.")
    rule_work: RuleWork = Field(default_factory=RuleWork)
    seed: int = 1
    repairs: int = 0
    max_repairs: int = MAX_REPAIRS
    attempts: list[Attempt] = []
    build: Judged | None = None

    @property
    def failure(self) -> Failure | None:
        return self.attempts[-1].failure if self.attempts else None


class Request(Record):
    idea: str
    route: Route = "auto"
    starter: str | None = Field(None, description="Fill in this starter, whatever the route.")
    banned: list[str] = Field([], description="Titles and themes not to repeat.")
    findings: list[str] = Field([], description="Earlier review findings to address.")
    earlier_design: str = Field("", description="For a remake: the design of the game that is made again.")
    panel: bool = Field(True, description="Ask the player panel. It is always off on the starter route.")
    draw: bool = Field(True, description="Have the image model draw the pictures, if there is one.")
    unattended: bool = Field(False, description="Nobody will read the result, so a game must be right to count.")
    max_starter_plays: int = Field(3, ge=1)
    seed: int = 1
    trace_id: str = ""


class Proposal(Record):
    """A design as the model gave it, with the objections to it."""

    text: str
    objections: list[str]
    design: Design | None = Field(None, description="Null if the text failed the schema check.")
    findings: list[Finding] = []


class CreationState(LoopState):
    request: Request
    route: Literal["code", "starter"]
    round: Literal[0, 1] = 0
    design: Design | None = None
    invalid: Proposal | None = Field(None, description="This round's reply, if it failed the schema check.")
    reworked: Proposal | None = Field(None, description="Round 0's design, once it has been sent back.")
    findings: list[Finding] | None = Field(None, description="Null until a model has reviewed the design.")
    duplicate_of: str | None = None
    without_model: bool = False
    fits_idea: bool = True
    stand_ins: list[str] = Field([], description="With no model: the pictures that are not the idea's own.")
    stages_written: int = Field(0, description="Of those that the design lists. A small game is one stage.")
    panel: dict[str, Opinion] = {}
    rules_asked: bool = False
    kept: Judged | None = Field(None, description="The best earlier build that passed the gates.")
    looked_at: str = Field("", description="The checksum of the bundle whose screenshots the vision persona last saw.")
    polished: bool = Field(False, description="The build is newer than the one that the panel saw.")
    drawn: list[str] | None = Field(None, description="The image model's pictures, by key. Null until it is tried.")
    undrawn: Message | None = Field(None, description="Why pictures that it should have drawn are not in the game.")
