"""Log lines carry the trace id of the job at hand, and never a secret."""

import logging
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.conf import settings

current_trace: ContextVar[str] = ContextVar("trace", default="")
# Local gateways take placeholders such as "x" for a key; hiding those would only garble the log.
MIN_SECRET_CHARS = 8
# A backend's key arrives in the path. It may hold slashes, so it runs up to the endpoint's name.
# A traceback's "rq/worker/base.py" is no request.
KEY_IN_PATH = re.compile(r'/worker/(?!\S*\.py")\S+?(?=/generate\b|/classify\b|/jobs/|\s|$)')
# An issued key is known by its form, so also in an address that was mistyped.
ISSUED_KEY = re.compile(r"\bng_[\w-]{43}")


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


def hide_keys(text: str) -> str:
    return ISSUED_KEY.sub("KEY", KEY_IN_PATH.sub("/worker/KEY", text))


class HideKeys(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = hide_keys(record.getMessage()), None
        if record.exc_info:
            record.exc_text = hide_keys("".join(traceback.format_exception(*record.exc_info)).rstrip())
        return True
