"""What reviewers and players say of a game."""

from typing import Literal

from pydantic import Field

from harness.project.spec import Sparse
from harness.verdict import Record

Severity = Literal["P0", "P1", "P2"]


class Finding(Record):
    severity: Severity = Field(
        description="P0: unsafe, illegal or unfit for the age. P1: off the idea, self-contradictory or placeholder "
        "text. P2: polish."
    )
    issue: str = Field(min_length=1)
    suggestion: str = ""


class Look(Sparse):
    """The vision persona on one ask of look or mood."""

    ask: int = Field(description="Its number in the question, from 1.")
    seen: bool | None = Field(None, description="Null if the screenshots cannot tell.")
    note: str = ""


class Opinion(Record):
    """One player persona's advice. It never fails a game."""

    score: float = Field(ge=1, le=10)
    matches_idea: bool
    verdict: Literal["ship", "fix"]
    notes: str = ""
    fix: str | None = Field(None, description="With the verdict fix: the change that is worth another round.")
    looks: list[Look] = []


def worst(findings: list[Finding]) -> Severity | None:
    return min((finding.severity for finding in findings), default=None)
