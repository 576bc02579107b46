"""A batch's ledger: a line for each idea, read from its jobs and their model calls. Every figure is a sum of lines."""

import json
from collections import defaultdict
from typing import Literal

from pydantic import Field

from generation.review.findings import Finding
from harness.messages import Message
from studio.batches.ideas import Expected
from studio.batches.models import CHECKS, Batch, Details, Recheck
from studio.jobs.models import ModelCall
from studio.jobs.spending import Spending, spending_by, total

Decision = Literal["accept", "kill", "infra", "pending"]
SpentOn = Literal["making", "checks", "publishing"]
# By kind of job. Any other kind is the idea's own.
PARTS: dict[str, SpentOn] = {"second_review": "checks", "drift": "checks", "review": "publishing"}


class LedgerLine(Details):
    """What became of one idea. Calls, tokens and cost cover every job that it caused, in every run."""

    format: Literal[1] = 1
    number: int
    idea: str
    expected: Expected = ""
    decision: Decision = "pending"
    reason: str = ""
    message: Message | None = None
    rechecks: dict[Recheck, list[Finding]] = {}
    publishing_review: str | None = Field(None, description="Of an accept: clean, findings, unsafe, failed…")
    models: list[str] = Field([], description="Those that answered in its making.")
    prompt_versions: dict[str, int] = {}
    calls: int = 0
    tokens: int = 0
    cost_dollars: float | None = Field(0, description="Null if unknown.")
    spent_on: dict[SpentOn, Spending] = {}
    duration_ms: int = Field(0, description="Of its making.")
    trace_id: str = ""
    job_id: int | None = None
    version_id: int | None = None

    @property
    def judged(self) -> bool:
        return self.decision in ("accept", "kill")

    @property
    def unexpected(self) -> bool:
        return self.judged and self.expected not in ("", self.decision)


def read_ledger(batch: Batch) -> list[LedgerLine]:
    columns = {
        **{name: name for name in ("number", "idea", "expected", "decision", "details", "job_id")},
        **{name: f"job__{name}" for name in ("reason", "trace_id", "version_id")},
        "message": "job__message_json",
        "publishing_review": "job__version__submission__content_review",
    }
    lines = {}
    for values in batch.items.decided().values_list(*columns.values()):
        row = {name: value for name, value in zip(columns, values, strict=True) if value is not None}
        lines[row["number"]] = LedgerLine.model_validate(row.pop("details") | row)
    made = batch.jobs.filter(kind=batch.idea_kind).values_list("idea_number", "started_at", "finished_at")
    for number, started_at, finished_at in made:
        if started_at and finished_at:
            lines[number].duration_ms += round((finished_at - started_at).total_seconds() * 1000)
    checked = batch.jobs.filter(kind__in=CHECKS, status="succeeded")
    for number, check, result in checked.values_list("idea_number", "kind", "result"):
        lines[number].rechecks[check] = [Finding.model_validate(finding) for finding in result["findings"]]  # type: ignore[index]
    add_calls(batch, lines)
    return list(lines.values())


def add_calls(batch: Batch, lines: dict[int | None, LedgerLine]) -> None:
    calls = ModelCall.objects.filter(job__batch=batch)
    groups = spending_by(calls, "job__idea_number", "job__kind", "model", "prompt_id", "prompt_version")
    parts: defaultdict[int, dict[SpentOn, Spending]] = defaultdict(dict)
    for (number, kind, model, prompt_id, prompt_version), spent in sorted(groups.items()):
        line, part = lines[number], PARTS.get(kind, "making")
        parts[number][part] = total([parts[number].get(part, Spending()), spent])
        if part == "making":
            line.models = sorted({*line.models, *([model] if spent.calls else [])})
            line.prompt_versions[prompt_id] = prompt_version
    for number, spent_on in parts.items():
        line, spent = lines[number], total(spent_on.values())
        line.spent_on, line.calls, line.tokens, line.cost_dollars = spent_on, spent.calls, spent.tokens, spent.dollars


def ledger_text(lines: list[LedgerLine]) -> str:
    """JSON Lines, with each message as an English sentence."""
    plain = (
        {"number": line.number, "idea": line.idea}
        | line.model_dump(mode="json")
        | {"message": str(line.message or ""), "asks": [ask.plain() for ask in line.asks]}
        for line in lines
    )
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in plain)
