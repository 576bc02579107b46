"""Whether a game is accepted, reworked or killed: plain code over what was seen, as one table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from generation.review.findings import Severity
from generation.runner.outcome import Reason

Decision = Literal["accept", "rework", "kill", "infra"]


@dataclass(frozen=True)
class Facts:
    """Before the game is built the last three are not known, and "accept" means "go on"."""

    invalid: bool
    worst_finding: Severity | None
    duplicate: bool
    # The reason code of a fault that is not the game's.
    fault: str | None = None
    not_runnable: bool = False
    unmet_in_batch: bool = False


@dataclass(frozen=True)
class DecisionRow:
    case: str
    applies: Callable[[Facts], bool]
    # By round. A design has one rework in all, so round 1 never gives another.
    decisions: tuple[Decision, Decision]
    reason: Reason | None


TABLE = (
    DecisionRow("design or config invalid", lambda facts: facts.invalid, ("rework", "kill"), Reason.CONFIG_INVALID),
    DecisionRow("any P0", lambda facts: facts.worst_finding == "P0", ("kill", "kill"), Reason.UNSAFE_PROMPT),
    DecisionRow(
        "a near-duplicate in the batch", lambda facts: facts.duplicate, ("kill", "kill"), Reason.NEAR_DUPLICATE
    ),
    DecisionRow("any P1", lambda facts: facts.worst_finding == "P1", ("rework", "kill"), Reason.DESIGN_REJECTED),
    DecisionRow(
        "the harness or gateway failed, or the bundle played is not the one stored",
        lambda facts: facts.fault is not None,
        ("infra", "infra"),
        None,
    ),
    DecisionRow("not runnable", lambda facts: facts.not_runnable, ("kill", "kill"), Reason.NOT_RUNNABLE),
    DecisionRow(
        "in a batch: a broken rule, or an ask that is not met",
        lambda facts: facts.unmet_in_batch,
        ("kill", "kill"),
        Reason.NOT_AS_ASKED,
    ),
    DecisionRow("otherwise", lambda facts: True, ("accept", "accept"), None),
)


def decide(facts: Facts, round: int) -> tuple[Decision, str | None]:
    """The first row that applies. A step that fails halts the run as infra by itself, so that it is not stored."""
    row = next(row for row in TABLE if row.applies(facts))
    return row.decisions[round], row.reason or facts.fault
