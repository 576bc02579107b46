"""The verdict on a whole job: what was decided, and on what grounds."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field, computed_field

from generation.asks import Ask, Label, label_of
from generation.llm import Call
from generation.review.findings import Finding, Opinion
from generation.review.soft_check import soft_check
from generation.rules.work import Dispute
from generation.runner.outcome import Outcome
from generation.state import CreationState
from generation.steps.decide import NOT_REVIEWED, is_runnable
from harness.messages import Message, say
from harness.verdict import Record, Verdict


class Report(Record):
    format: Literal[1] = 1
    outcome: Outcome = Field(exclude=True)
    label: Label | None = Field(None, description="Null unless the game can be played.")
    asks: list[Ask] = []
    disputes: list[Dispute] = Field([], description="The rules that the coder disputed, and their author's answers.")
    structure_ok: bool = Field(description="The design, or the starter's settings, passed the schema check.")
    runnable_ok: bool
    play_report: Verdict | None
    reviewed: bool = Field(description="False means not reviewed, and such a game is never approved automatically.")
    findings: list[Finding]
    reasons: list[Message]
    cautions: list[Message] = Field([], description="For the creator: how the game may differ from the idea.")
    round: Literal[0, 1]
    trace_id: str
    prompt_versions: dict[str, int]
    repairs: int
    panel: dict[str, Opinion]
    advice: list[str] = Field(description="What the soft check found. It never fails a game.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def decision(self) -> Literal["accept", "kill", "infra"]:
        return self.outcome.decision

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reason(self) -> str | None:
        """The code of a kill or an infra failure."""
        return self.outcome.reason


def cautions(state: CreationState) -> Iterator[Message]:
    if state.undrawn:
        yield state.undrawn
    if state.stand_ins and state.fits_idea:
        yield say(
            "These pictures are the starter's own, as the idea names nothing with an emoji for their parts: {pictures}",
            pictures=" ".join(state.stand_ins),
        )
    doubts = [opinion.notes for opinion in state.panel.values() if not opinion.matches_idea]
    if doubts and not state.polished:
        yield say("The player panel doubts that this is the game that was asked for. {notes}", notes=" ".join(doubts))


def make_report(state: CreationState, outcome: Outcome, calls: list[Call]) -> Report:
    reasons = [outcome.message]
    if state.without_model:
        reasons.append(NOT_REVIEWED)
    if not state.fits_idea:
        reasons.append(say("No starter plays as the idea asks; this is only the nearest."))
    return Report(
        outcome=outcome,
        label=label_of(state.build.verdict, state.asks) if state.build and is_runnable(state) else None,
        asks=state.asks,
        disputes=state.rule_work.disputes,
        structure_ok=state.design is not None,
        runnable_ok=is_runnable(state),
        play_report=state.build.verdict if state.build else None,
        reviewed=state.findings is not None,
        findings=state.findings or [],
        reasons=reasons,
        cautions=list(cautions(state)),
        round=state.round,
        trace_id=state.request.trace_id,
        prompt_versions={call.prompt_id: call.prompt_version for call in calls},
        repairs=state.repairs,
        panel=state.panel,
        advice=soft_check(state.build.files) if state.build and state.route == "code" else [],
    )
