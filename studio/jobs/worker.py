"""A worker process: RQ workers in threads, which share one judge and its browser.

A job mostly waits for a model, so a thread is enough for it, and a process for each would cost tens of megabytes.
"""

import logging
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from django.conf import settings
from django.db import connection
from redis import Redis, RedisError
from rq import SimpleWorker
from rq.timeouts import TimerDeathPenalty

from studio.jobs.models import Job
from studio.jobs.running import leases, run_job
from studio.jobs.table import table

logger = logging.getLogger(__name__)
# Workers beyond the configured number that take only people's jobs, so that no backlog can keep a person waiting.
RESERVED_FOR_PEOPLE = 2
stopping = threading.Event()


class ThreadWorker(SimpleWorker):
    death_penalty_class = TimerDeathPenalty
    max_connection_wait_time = 1.0

    def _install_signal_handlers(self) -> None:
        """Only the main thread can."""

    def subscribe(self) -> None:
        """Jobs are cancelled through the database, so RQ's commands need no thread to hear them."""


def redeem(job_id: int) -> None:
    """What a ticket calls."""
    try:
        if not stopping.is_set():
            run_job(job_id)
    except Exception:
        logger.exception("job %s could not be started or ended; it will be tried again", job_id)
    finally:
        connection.close()


def take_tickets(queues: list[str], stop: threading.Event) -> None:
    with suppress(RedisError), Redis.from_url(settings.REDIS_URL) as redis:
        # A short wait for a ticket, so that a connection that died silently is soon noticed.
        ThreadWorker(queues, connection=redis, worker_ttl=25).work(logging_level="CRITICAL")


def keep_running(loop: Callable[[threading.Event], None]) -> None:
    while not stopping.is_set():
        try:
            loop(stopping)
        except Exception:
            logger.exception("a background loop failed and starts again")
        connection.close()
        stopping.wait(1)


def work(at_once: int) -> None:
    """Take jobs until SIGTERM or SIGINT, then hand the unfinished ones back."""
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    everything, people = [Job.Queue.PEOPLE.value, Job.Queue.BACKGROUND.value], [Job.Queue.PEOPLE.value]
    loops = [
        *[partial(take_tickets, everything)] * at_once,
        *[partial(take_tickets, people)] * RESERVED_FOR_PEOPLE,
        *table().loops,
    ]
    for loop in loops:
        threading.Thread(target=keep_running, args=[loop], daemon=True).start()
    stopping.wait()
    leases.hand_back()
