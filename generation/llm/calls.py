"""The record of a model call, and how much a job may use."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from generation.llm.errors import LimitReached
from harness.messages import Message, say

Role = Literal["design", "code", "fix", "rules", "review", "player_text", "player_vision", "classify"]
# The image role is apart, since a chat model can never stand in for it.
AnyRole = Role | Literal["image"]


class Call(BaseModel):
    """One request to a gateway and what came of it. A retry is another call."""

    format: Literal[1] = 1
    role: AnyRole
    model: str
    prompt_id: str
    prompt_version: int
    key: str = Field(description="Equal for calls that put the same question to the same model.")
    request: list[dict[str, str]] = Field(description="The messages, with a short note in place of each picture.")
    reply: str = Field("", description="From the image model: its picture, shrunk, as a data: URL.")
    status: Literal["ok", "cut", "failed"] = "failed"
    error: Message | None = None
    warnings: list[Message] = []
    thought: bool = Field(False, description="The model reasoned before it answered.")
    pictures_dropped: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    tokens_estimated: bool = False
    cost_dollars: float | None = Field(None, description="None when the model's price is unknown.")
    duration_ms: int = 0


def count_answered(calls: Iterable[Call]) -> int:
    return sum(call.status != "failed" for call in calls)


@dataclass(frozen=True)
class Limits:
    """What one job may use."""

    calls: int = 24
    dollars: float = 2.0
    seconds: float = 3600

    def check(self, calls: list[Call], *, under_way: int, elapsed_seconds: float) -> None:
        """Raise LimitReached unless one more call may start."""
        if count_answered(calls) + under_way >= self.calls:
            raise LimitReached("calls", say("The job reached its limit of {limit} model calls.", limit=self.calls))
        # One unpriced model must not switch the limit off for the priced ones.
        if sum(call.cost_dollars or 0 for call in calls) >= self.dollars:
            raise LimitReached("dollars", say("The job reached its spending limit of ${limit}.", limit=self.dollars))
        if elapsed_seconds >= self.seconds:
            message = say("The job reached its time limit of {limit} seconds.", limit=round(self.seconds))
            raise LimitReached("seconds", message)
