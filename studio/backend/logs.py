"""Keeps a key that arrives in a path out of the logs."""

import logging
import re
import traceback

# A key may hold slashes, so it runs up to the endpoint's name. A traceback's "rq/worker/base.py" is no request.
KEY_IN_PATH = re.compile(r'/worker/(?!\S*\.py")\S+?(?=/generate\b|/classify\b|/jobs/|\s|$)')
# An issued key is known by its form, so also in an address that was mistyped.
ISSUED_KEY = re.compile(r"\bng_[\w-]{43}")


def hide_keys(text: str) -> str:
    return ISSUED_KEY.sub("KEY", KEY_IN_PATH.sub("/worker/KEY", text))


class HideKeys(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = hide_keys(record.getMessage()), None
        if record.exc_info:
            record.exc_text = hide_keys("".join(traceback.format_exception(*record.exc_info)).rstrip())
        return True
