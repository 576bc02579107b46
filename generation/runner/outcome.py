"""How a job ends: the one record of it, from a graph's last step to the job's row, a ledger and the dashboard."""

from enum import StrEnum
from typing import Literal

from harness.messages import Message
from harness.verdict import Record


class Reason(StrEnum):
    """Why no game came of a run. The model client and other graphs add codes of their own."""

    CONFIG_INVALID = "config_invalid"
    UNSAFE_PROMPT = "unsafe_prompt"
    NEAR_DUPLICATE = "near_duplicate"
    DESIGN_REJECTED = "design_rejected"
    NOT_RUNNABLE = "not_runnable"
    NOT_AS_ASKED = "not_as_asked"
    NO_MODEL = "no_model"
    STEP_LIMIT = "step_limit"
    HARNESS_FAILED = "harness_failed"
    REVIEW_UNREADABLE = "review_unreadable"
    CHECKSUM_MISMATCH = "checksum_mismatch"


class Outcome(Record):
    message: Message
    reason: str | None = None
    # The fault is ours or the gateway's: neither a pass nor a kill, and running again goes on from the last step.
    infra: bool = False

    @property
    def succeeded(self) -> bool:
        return self.reason is None

    @property
    def decision(self) -> Literal["accept", "kill", "infra"]:
        return "accept" if self.succeeded else "infra" if self.infra else "kill"


class Halt(Exception):
    """Raised by a node that cannot finish. Its step is not stored, so running again repeats it."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(str(outcome.message))
        self.outcome = outcome
