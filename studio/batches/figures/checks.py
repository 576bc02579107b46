"""Checks on the reviewer: does it say the same twice (drift), and does another agree with its accepts?"""

import hashlib
import math

from generation.review.findings import Finding, Severity, worst
from harness.verdict import Record
from studio.batches.figures.ledger import LedgerLine
from studio.batches.models import Recheck

FEWEST_FOR_DRIFT = 3
DRIFT_PERCENT = 5
SECOND_REVIEW_PERCENT = 20
MOST_DISAGREEMENT_PERCENT = 10


class Drift(Record):
    """Of the designs reviewed twice, how many had a P0 both times or neither time, and the same for P1."""

    sampled: int
    agree_p0: int
    agree_p1: int


class SecondReview(Record):
    """`disagreed` counts the accepts in which the second reviewer found a P0 or a P1."""

    sampled: int
    disagreed: int

    @property
    def freezes(self) -> bool:
        return self.disagreed * 100 > MOST_DISAGREEMENT_PERCENT * self.sampled


def still_to_check(lines: list[LedgerLine], check: Recheck, *, seed: int) -> list[LedgerLine]:
    """The rest of a check's sample. What was checked in an earlier run stays in it."""
    pool = [line for line in lines if line.judged and line.findings is not None]
    if check == "drift":
        size = max(FEWEST_FOR_DRIFT, math.ceil(len(pool) * DRIFT_PERCENT / 100))
    else:
        pool = [line for line in pool if line.decision == "accept"]
        size = math.ceil(len(pool) * SECOND_REVIEW_PERCENT / 100)
    left = [line for line in pool if check not in line.rechecks]
    left.sort(key=lambda line: hashlib.sha256(f"{seed} {check} {line.number}".encode()).digest())
    return left[: max(0, size - (len(pool) - len(left)))]


def drift(lines: list[LedgerLine]) -> Drift:
    pairs = [(line.findings or [], line.rechecks["drift"]) for line in lines if "drift" in line.rechecks]

    def agreeing(severity: Severity) -> int:
        return sum(_has(first, severity) == _has(again, severity) for first, again in pairs)

    return Drift(sampled=len(pairs), agree_p0=agreeing("P0"), agree_p1=agreeing("P1"))


def second_review(lines: list[LedgerLine]) -> SecondReview:
    opinions = [line.rechecks["second_review"] for line in lines if "second_review" in line.rechecks]
    return SecondReview(sampled=len(opinions), disagreed=sum(map(objects, opinions)))


def objects(findings: list[Finding]) -> bool:
    return worst(findings) in ("P0", "P1")


def _has(findings: list[Finding], severity: Severity) -> bool:
    return any(finding.severity == severity for finding in findings)
