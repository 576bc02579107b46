"""Tries the storage, so that no job pays a model for work that cannot be kept."""

import logging
import threading
import time
import uuid
from contextlib import suppress

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

logger = logging.getLogger(__name__)
PROBE_BYTES = 64 * 1024
# A slow answer is kept for longer, so a folder is tried nearly each time and a bucket now and then.
KEEP_FACTOR = 20
LONGEST_KEEP_SECONDS = 5


class Probe:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._fault = ""
        self._began = self._good_until = 0.0

    def __call__(self, *, afresh: bool = False) -> str:
        """Why a file cannot be stored, or nothing if one can."""
        asked = time.monotonic()
        with self._lock:
            if asked > (self._began if afresh else self._good_until):
                self._began, fault = time.monotonic(), try_a_file()
                if fault and not self._fault:
                    logger.error("The storage cannot be written, so jobs wait: %s", fault)
                now, self._fault = time.monotonic(), fault
                self._good_until = now + min((now - self._began) * KEEP_FACTOR, LONGEST_KEEP_SECONDS)
            return self._fault


def try_a_file() -> str:
    name = f"blobs/probe-{uuid.uuid4().hex}"
    try:
        default_storage.delete(default_storage.save(name, ContentFile(bytes(PROBE_BYTES))))
    except Exception as error:  # Each storage backend has errors of its own.
        if isinstance(error, OSError):  # A full disk leaves part of the file.
            with suppress(OSError):
                default_storage.delete(name)
        return str(error) or type(error).__name__
    return ""


storage_fault = Probe()
