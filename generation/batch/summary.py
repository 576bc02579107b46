"""A batch's figures, worked out from its ledger."""

from collections import Counter, defaultdict
from statistics import mean, median

from pydantic import Field

from generation.batch import rechecks
from generation.batch.ledger import Entry, add_costs
from harness.verdict import Record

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
    only_nearest: int = Field(description="Accepts that are the nearest starter, and not the game asked for.")
    kill_reasons: dict[str, int]
    infra_reasons: dict[str, int]
    reworked: int
    repairs: dict[int, int] = Field(description="How many judged ideas took each number of repairs.")
    mean_repairs: float | None
    median_ms: float | None
    calls: int
    tokens: int
    cost_dollars: float | None = Field(description="Of the ideas themselves; null if unknown.")
    panel_scores: dict[str, float]
    prompt_versions: dict[str, list[int]]
    with_expectation: int
    as_expected: int
    drift: rechecks.Drift
    second_review: rechecks.SecondReview

    @property
    def judged(self) -> int:
        return self.submitted - self.infra

    @property
    def meets_line(self) -> bool:
        return self.accept_rate is not None and self.accept_rate >= ACCEPT_LINE


def summarise(entries: list[Entry]) -> Summary:
    decisions = Counter(entry.decision for entry in entries)
    judged = [entry for entry in entries if entry.judged]
    accepts = [entry for entry in judged if entry.decision == "accept"]
    expecting = [entry for entry in judged if entry.expected]
    scores, versions = defaultdict(list), defaultdict(set)
    for entry in judged:
        for persona, score in entry.panel_scores.items():
            scores[persona].append(score)
        for prompt_id, version in entry.prompt_versions.items():
            versions[prompt_id].add(version)
    return Summary(
        ideas=len(entries),
        submitted=len(entries) - decisions["pending"],
        accepted=decisions["accept"],
        killed=decisions["kill"],
        infra=decisions["infra"],
        pending=decisions["pending"],
        accept_rate=len(accepts) / len(judged) if judged else None,
        structure_ok=sum(entry.structure_ok for entry in judged),
        runnable_ok=sum(entry.runnable_ok for entry in judged),
        not_reviewed=sum(entry.findings is None for entry in accepts),
        only_nearest=sum(not entry.fits_idea for entry in accepts),
        kill_reasons=_reasons(entries, "kill"),
        infra_reasons=_reasons(entries, "infra"),
        reworked=sum(entry.round for entry in judged),
        repairs=dict(sorted(Counter(entry.repairs for entry in judged).items())),
        mean_repairs=mean(entry.repairs for entry in judged) if judged else None,
        median_ms=median(entry.duration_ms for entry in judged) if judged else None,
        calls=sum(entry.calls for entry in entries),
        tokens=sum(entry.tokens for entry in entries),
        cost_dollars=add_costs(*(entry.cost_dollars for entry in entries)),
        panel_scores={persona: mean(values) for persona, values in scores.items()},
        prompt_versions={prompt_id: sorted(used) for prompt_id, used in sorted(versions.items())},
        with_expectation=len(expecting),
        as_expected=sum(not entry.unexpected for entry in expecting),
        drift=rechecks.drift(entries),
        second_review=rechecks.second_review(entries),
    )


def differences(ours: list[Entry], theirs: list[Entry]) -> list[tuple[Entry, Entry]]:
    """The ideas that two batches of the same ideas both judged, and judged differently."""
    pairs = zip(*(sorted(side, key=lambda entry: entry.idea) for side in (ours, theirs)), strict=True)
    differing = [(a, b) for a, b in pairs if a.judged and b.judged and a.reason != b.reason]
    return sorted(differing, key=lambda pair: pair[0].number)


def _reasons(entries: list[Entry], decision: str) -> dict[str, int]:
    return dict(Counter(entry.reason for entry in entries if entry.decision == decision).most_common())
