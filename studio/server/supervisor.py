"""Keeps child processes running, and leaves none behind however it ends."""

import logging
import math
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from harness.browser.slots import slot_count

logger = logging.getLogger(__name__)
PYTHON = (sys.executable, "-P", "-m")
RESTART_SECONDS = 1
STOP_SECONDS = 8
# It leads the child's process group, and kills the group when our end of its pipe closes: even after `kill -9` of us.
WATCHDOG = ("/bin/sh", "-c", "read -r _; kill -s KILL 0")


class Child:
    def __init__(self, name: str, command: Sequence[str]) -> None:
        self.name, self.command = name, command
        self.start()

    def start(self) -> None:
        self.started_at = time.monotonic()
        self.watchdog = subprocess.Popen(WATCHDOG, stdin=subprocess.PIPE, process_group=0)
        self.process = subprocess.Popen(self.command, stdin=subprocess.DEVNULL, process_group=self.watchdog.pid)

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.watchdog.pid, signal.SIGKILL)
        self.watchdog.communicate()
        self.process.wait()

    def revive(self) -> None:
        alive = self.process.poll() is None and self.watchdog.poll() is None
        if not alive and time.monotonic() - self.started_at > RESTART_SECONDS:
            self.kill()
            logger.warning("%s ended with status %s and starts again", self.name, self.process.returncode)
            self.start()

    def stop(self) -> None:
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(STOP_SECONDS)
        self.kill()


def worker_commands(at_once: int) -> dict[str, list[str]]:
    """A process plays one game at a time, on about two cores; so there is one for each two cores."""
    count = min(max(1, slot_count() // 2), math.ceil(at_once / 4))
    shares = [len(range(index, at_once, count)) for index in range(count)]
    return {
        f"worker {number}": [*PYTHON, "studio", "worker", "--no-supervisor", "--workers", str(share)]
        for number, share in enumerate(shares, 1)
    }


def supervise(commands: dict[str, list[str]], *, is_ready: Callable[[], bool], on_ready: Callable[[], None]) -> None:
    """Run until SIGTERM, SIGINT or SIGHUP. The children are stopped in the reverse of their order."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        # `nohup` ignores SIGHUP, and means it.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: stop.set())
    children: list[Child] = []
    ready = False
    try:
        children.extend(Child(name, command) for name, command in commands.items())
        while not stop.wait(0.1):
            for child in children:
                child.revive()
            if not ready and (ready := is_ready()):
                on_ready()
    finally:
        for child in reversed(children):
            child.stop()
