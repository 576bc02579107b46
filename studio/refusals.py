"""The one way in which a service turns a request down, and the lock under which it decides."""

from typing import Literal

from django.db import connection

from harness.messages import ExplainedError, Message

Code = Literal[
    "invalid", "conflict", "quota", "jobs_at_once", "throttled", "busy", "paused", "spending_cap", "unavailable"
]
DECISION_LOCK = 9


class Refused(ExplainedError):
    """Nothing was stored or charged. `retry_after_seconds` is set where waiting can help."""

    def __init__(self, code: Code, message: Message, *, retry_after_seconds: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.retry_after_seconds = retry_after_seconds


def lock_decisions() -> None:
    """Hold other decisions off until this transaction ends. They are rare, so one lock puts them all in order."""
    # On SQLite, a transaction has the only write lock already.
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [DECISION_LOCK])
