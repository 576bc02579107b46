"""Keeps a batch's model calls few and apart, so that it does not trip a gateway's rate limit."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Pace:
    def __init__(self, *, at_once: int, gap_seconds: float) -> None:
        self._slots = threading.Semaphore(at_once)
        self._starting = threading.Lock()
        self._gap_seconds = gap_seconds
        self._next_start = 0.0

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._slots:
            with self._starting:
                time.sleep(max(0, self._next_start - time.monotonic()))
                self._next_start = time.monotonic() + self._gap_seconds
            yield
