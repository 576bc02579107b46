"""One line of a batch's ledger."""

import json
from typing import Literal

from pydantic import Field

from generation.batch.ideas import Expected
from generation.review.findings import Finding
from harness.messages import Message
from harness.verdict import Record

Decision = Literal["accept", "kill", "infra", "pending"]
Check = Literal["drift", "second_review"]


class Entry(Record):
    """What became of one idea. Calls, tokens, cost and time cover all of its attempts."""

    format: Literal[1] = 1
    number: int
    idea: str
    expected: Expected = ""
    decision: Decision = "pending"
    reason: str = ""
    message: Message | None = None
    title: str = ""
    starter: str = ""
    fits_idea: bool = True
    structure_ok: bool = False
    runnable_ok: bool = False
    findings: list[Finding] | None = Field(None, description="Null if no model reviewed the design.")
    rechecks: dict[Check, list[Finding]] = {}
    round: int = 0
    repairs: int = 0
    panel_scores: dict[str, float] = {}
    models: list[str] = Field([], description="Those that answered.")
    prompt_versions: dict[str, int] = {}
    calls: int = 0
    tokens: int = 0
    cost_dollars: float | None = Field(0, description="Null if unknown.")
    duration_ms: int = 0
    trace_id: str = ""
    job_id: int | None = None
    version_id: int | None = None

    @property
    def judged(self) -> bool:
        return self.decision in ("accept", "kill")

    @property
    def unexpected(self) -> bool:
        return self.judged and self.expected not in ("", self.decision)


def add_costs(*costs: float | None) -> float | None:
    known = [cost for cost in costs if cost is not None]
    return sum(known) if len(known) == len(costs) else None


def ledger_text(entries: list[Entry]) -> str:
    """JSON Lines, with each message as an English sentence."""
    plain = (entry.model_dump(mode="json") | {"message": str(entry.message or "")} for entry in entries)
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in plain)
