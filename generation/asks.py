"""What a creator asked for, clause by clause, and how much of it a version has been shown to do."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from harness.messages import Message, say
from harness.verdict import Record, Verdict

Status = Literal["proved", "seen", "not_checked", "not_met", "left_out"]
Label = Literal["verified", "playable"]

CLAUSE_END = re.compile(
    r"[,;.!?](?: |$)|[，；。！？]| (?=with )| and (?=\S+ (?!with )[^\s,;.])|(?=并且|还有|还要|而且|带有)"
)


class Ask(Record):
    says: str = Field(description="One clause of the request, in the creator's language.")
    kind: Literal["play", "look"] = Field("play", description="Rules test play; the vision persona judges a look.")
    status: Status = "not_checked"
    reason: Message | None = Field(None, description="Why it is not met, or was left out.")
    rules: list[str] = Field([], description="The sentences of the rules that test it.")
    proved_by: list[str] = Field([], description="Those of them that hold, and that fail on the frozen game.")

    @property
    def is_missing(self) -> bool:
        return self.status in ("not_met", "left_out")

    @property
    def is_tested(self) -> bool:
        """Whether it is for rules to prove."""
        return self.kind == "play" and self.status != "left_out"

    def end_as(self, status: Status, reason: Message | str = "") -> None:
        """A model's own words are a reason too."""
        self.status = status
        self.reason = reason if isinstance(reason, Message) else say("{reason}", reason=reason) if reason else None


def clauses(idea: str) -> list[str]:
    """An idea's asks when no model has listed them."""
    parts = (part.strip().removeprefix("and ") for part in CLAUSE_END.split(" ".join(idea.split())))
    return list(dict.fromkeys(filter(None, parts))) or [idea.strip()]


def label_of(verdict: Verdict, asks: Sequence[Ask]) -> Label:
    """The one place that may call a version verified. Its game has passed the gates, or it would be no version."""
    return "verified" if verdict.passed and not what_is_missing(verdict, asks) else "playable"


def what_is_missing(verdict: Verdict, asks: Sequence[Ask]) -> list[Message]:
    """All that keeps a version from being verified, in plain words."""
    return [
        say("“{ask}” was left out. {reason}", ask=ask.says, reason=ask.reason or "")
        if ask.status == "left_out"
        else say("“{ask}” is not met. {reason}", ask=ask.says, reason=ask.reason or "")
        for ask in asks
        if ask.is_missing
    ]


def carried_over(asks: Sequence[Ask]) -> list[Ask]:
    """A base's asks, for a later version. What was seen in the base has not been seen in this one."""
    asks = [ask.model_copy() for ask in asks]
    for ask in asks:
        if ask.status == "seen":
            ask.end_as("not_checked")
    return asks
