"""Runs a decoder in a process of its own, under a cap on memory and time. It is also that process's program."""

import json
import os
import resource
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

MEMORY_MB = 180
TIME_LIMIT_SECONDS = 30
UNREADABLE_STATUS = 3
# So that files which arrive together take no more memory than one.
one_at_a_time = threading.RLock()


class Unreadable(Exception):
    """The file is damaged, or of another kind."""


class TooDemanding(Exception):
    """The file takes more memory or time to open than it may."""


def run_confined(decode: Callable[..., bytes], content: bytes, *arguments: str) -> bytes:
    """Return `decode(content, *arguments)`. It raises Unreadable for a bad file; any other end is TooDemanding."""
    # As JSON, which is ASCII whatever the locale.
    command = [sys.executable, "-P", "-m", __name__, json.dumps([decode.__module__, decode.__name__, *arguments])]
    # Each thread's stack counts against the cap, and libraries start one for each core.
    threads = {"VIPS_CONCURRENCY": "1", "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
    paths = {name: value for name, value in os.environ.items() if name in ("PYTHONPATH", "LD_LIBRARY_PATH")}
    with one_at_a_time:
        try:
            result = subprocess.run(
                command, input=content, capture_output=True, env=paths | threads, timeout=TIME_LIMIT_SECONDS * 4
            )
        except subprocess.TimeoutExpired:
            raise TooDemanding from None
    if result.returncode == UNREADABLE_STATUS:
        raise Unreadable
    if result.returncode:
        raise TooDemanding(result.stderr[-1000:].decode(errors="replace"))
    return result.stdout


def main(module: str, function: str, *arguments: str) -> None:
    limits = {resource.RLIMIT_DATA: MEMORY_MB * 2**20, resource.RLIMIT_CPU: TIME_LIMIT_SECONDS, resource.RLIMIT_CORE: 0}
    for kind, limit in limits.items():
        with suppress(ValueError):  # macOS has no cap on memory to give.
            resource.setrlimit(kind, (limit, limit))
    try:
        sys.stdout.buffer.write(getattr(import_module(module), function)(sys.stdin.buffer.read(), *arguments))
    except Unreadable:
        sys.exit(UNREADABLE_STATUS)


if __name__ == "__main__":
    # Imported under its own name, so that Unreadable is the class that the decoders know.
    import_module("harness.untrusted.confined").main(*json.loads(sys.argv[1]))
