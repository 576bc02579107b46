"""The one way in which a service turns a request down."""

from typing import Literal

from harness.messages import ExplainedError, Message

Code = Literal[
    "invalid", "conflict", "quota", "jobs_at_once", "throttled", "busy", "paused", "spending_cap", "unavailable"
]


class Refused(ExplainedError):
    """Nothing was stored or charged. `retry_after_seconds` is set where waiting can help."""

    def __init__(self, code: Code, message: Message, *, retry_after_seconds: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.retry_after_seconds = retry_after_seconds
