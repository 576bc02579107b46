"""The one way in which a service turns a request down, and the lock under which it decides."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from django.db import connection, transaction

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


@contextmanager
def one_decision_at_a_time() -> Iterator[None]:
    """A transaction that holds other decisions off. They are rare, so one lock puts them all in order."""
    with transaction.atomic(), connection.cursor() as cursor:
        # On SQLite, a transaction has the only write lock already.
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [DECISION_LOCK])
        yield
