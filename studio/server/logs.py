"""Log lines carry the trace id of the job at hand, and never a secret."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.conf import settings

current_trace: ContextVar[str] = ContextVar("trace", default="")
# Local gateways take placeholders such as "x" for a key; hiding those would only garble the log.
MIN_SECRET_CHARS = 8


@contextmanager
def tracing(trace_id: str) -> Iterator[None]:
    token = current_trace.set(trace_id)
    try:
        yield
    finally:
        current_trace.reset(token)


class AddTrace(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        # A caller may choose the id, so a line break in it must not start a new line.
        record.trace = f" trace={repr(trace)[1:-1]}" if (trace := current_trace.get()) else ""
        return True


class HideSecrets(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in (settings.MODEL_API_KEY, settings.SERVICE_KEY, settings.CALLBACK_SECRET, settings.SECRET_KEY):
            if len(secret) >= MIN_SECRET_CHARS:
                line = line.replace(secret, "[secret]")
        return line
