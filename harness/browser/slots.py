"""Browser slots, shared by all of a user's processes on this machine. They are file locks, so death frees them."""

import asyncio
import fcntl
import os
from typing import IO

from platformdirs import user_state_path


def slot_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _open(name: str) -> IO[bytes]:
    return (user_state_path("ninegate", ensure_exists=True) / f"{name}.lock").open("ab")


def _try_lock(name: str) -> IO[bytes] | None:
    file = _open(name)
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


async def take_slot() -> IO[bytes]:
    """Wait for a slot; closing the result frees it. Only the head of the queue looks, so that nobody starves."""
    with _open("slot-queue") as queue:
        await asyncio.to_thread(fcntl.flock, queue, fcntl.LOCK_EX)
        while True:
            for number in range(slot_count()):
                if slot := _try_lock(f"slot-{number}"):
                    return slot
            await asyncio.sleep(0.01)


def slot_is_wanted() -> bool:
    if queue := _try_lock("slot-queue"):
        queue.close()
    return queue is None
