"""A batch's figures, worked out from its ledger."""

from collections import Counter, defaultdict
from statistics import mean, median
from typing import get_args

from pydantic import Field

from harness.verdict import Record
from studio.batches.figures import checks
from studio.batches.figures.ledger import LedgerLine, SpentOn
from studio.jobs.spending import Spending, total

ACCEPT_LINE = 0.8


class Summary(Record):
    ideas: int
    submitted: int = Field(description="Accepted, killed or infra. The rest are pending.")
    accepted: int
    killed: int
    infra: int
    pending: int
    accept_rate: float | None = Field(description="accepted ÷ (submitted − infra); null until one is judged.")
    structure_ok: int
    runnable_ok: int
    not_reviewed: int = Field(description="Accepts that no model reviewed.")
    only_playable: int = Field(description="Accepts that are not verified, since an ask was left out.")
    only_nearest: int = Field(description="Accepts that are the nearest starter, and not the game asked for.")
    kill_reasons: dict[str, int]
    infra_reasons: dict[str, int]
    reworked: int
    repairs: dict[int, int] = Field(description="How many judged ideas took each number of repairs.")
    mean_repairs: float | None
    median_ms: float | None
    calls: int
    tokens: int
    cost_dollars: float | None = Field(description="Null if unknown.")
    spent_on: dict[SpentOn, Spending]
    panel_scores: dict[str, float]
    prompt_versions: dict[str, list[int]]
    with_expectation: int
    as_expected: int
    drift: checks.Drift
    second_review: checks.SecondReview

    @property
    def judged(self) -> int:
        return self.submitted - self.infra

    @property
    def meets_line(self) -> bool:
        return self.accept_rate is not None and self.accept_rate >= ACCEPT_LINE


def summarise(lines: list[LedgerLine]) -> Summary:
    decisions = Counter(line.decision for line in lines)
    judged = [line for line in lines if line.judged]
    accepts = [line for line in judged if line.decision == "accept"]
    expecting = [line for line in judged if line.expected]
    scores, versions = defaultdict(list), defaultdict(set)
    for line in judged:
        for persona, score in line.panel_scores.items():
            scores[persona].append(score)
        for prompt_id, version in line.prompt_versions.items():
            versions[prompt_id].add(version)
    spent_on = {part: total(line.spent_on.get(part, Spending()) for line in lines) for part in get_args(SpentOn)}
    spent = total(spent_on.values())
    return Summary(
        ideas=len(lines),
        submitted=len(lines) - decisions["pending"],
        accepted=decisions["accept"],
        killed=decisions["kill"],
        infra=decisions["infra"],
        pending=decisions["pending"],
        accept_rate=len(accepts) / len(judged) if judged else None,
        structure_ok=sum(line.structure_ok for line in judged),
        runnable_ok=sum(line.runnable_ok for line in judged),
        not_reviewed=sum(line.findings is None for line in accepts),
        only_playable=sum(line.label == "playable" for line in accepts),
        only_nearest=sum(not line.fits_idea for line in accepts),
        kill_reasons=_reasons(lines, "kill"),
        infra_reasons=_reasons(lines, "infra"),
        reworked=sum(line.round for line in judged),
        repairs=dict(sorted(Counter(line.repairs for line in judged).items())),
        mean_repairs=mean(line.repairs for line in judged) if judged else None,
        median_ms=median(line.duration_ms for line in judged) if judged else None,
        calls=spent.calls,
        tokens=spent.tokens,
        cost_dollars=spent.dollars,
        spent_on=spent_on,
        panel_scores={persona: mean(values) for persona, values in scores.items()},
        prompt_versions={prompt_id: sorted(used) for prompt_id, used in sorted(versions.items())},
        with_expectation=len(expecting),
        as_expected=sum(not line.unexpected for line in expecting),
        drift=checks.drift(lines),
        second_review=checks.second_review(lines),
    )


def differences(ours: list[LedgerLine], theirs: list[LedgerLine]) -> list[tuple[LedgerLine, LedgerLine]]:
    """The ideas that two batches of the same ideas both judged, and judged differently."""
    pairs = zip(*(sorted(side, key=lambda line: line.idea) for side in (ours, theirs)), strict=True)
    differing = [(a, b) for a, b in pairs if a.judged and b.judged and a.reason != b.reason]
    return sorted(differing, key=lambda pair: pair[0].number)


def _reasons(lines: list[LedgerLine], decision: str) -> dict[str, int]:
    return dict(Counter(line.reason for line in lines if line.decision == decision).most_common())
