"""Keeps the queues true to the database, and lets old evidence go. Any number of machines may do it at once."""

import logging
import threading
from contextlib import suppress
from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from redis import RedisError

from studio.games.cleanup import stamp_unused
from studio.games.models import Game
from studio.games.storage_probe import storage_fault
from studio.jobs import lifecycle
from studio.jobs.models import Controls, Job, Step
from studio.jobs.queues import WORKERS_SEEN_KEY, enqueue, redis, ticketed_jobs

logger = logging.getLogger(__name__)
SWEEP_SECONDS = 1
TIDY_SECONDS = 3600


def recover_jobs() -> None:
    """End the jobs that nobody wants any more, and take jobs back from workers that died or stalled."""
    for unwanted, outcome in (
        (Q(deadline__lt=timezone.now()), lifecycle.PAST_DEADLINE),
        (Exists(Game.objects.filter(pk=OuterRef("game")).exclude(deleted_at=None)), lifecycle.GAME_DELETED),
    ):
        for job_id in list(Job.objects.active().filter(unwanted).values_list("id", flat=True)):
            lifecycle.end(Job.objects.filter(pk=job_id), outcome)
    for job in Job.objects.light().filter(lifecycle.unleased(), status=Job.Status.RUNNING):
        abandoned = lifecycle.held_by(job).filter(lifecycle.unleased())
        if job.lost_leases + 1 >= lifecycle.MAX_LOST_LEASES:
            lifecycle.end(abandoned, lifecycle.WORKER_LOST)
        elif lifecycle.release(abandoned, lost=True):
            logger.warning("%s lost its worker and is queued again", job)


def refill_queues() -> None:
    """Send a ticket for each queued job that has none. One that has run before goes first."""
    if Controls.load().paused:
        return
    queued = Job.objects.filter(lifecycle.unleased(), status=Job.Status.QUEUED)
    queued = queued.exclude(pk__in=Job.objects.behind_another())
    if waiting := list(queued.order_by("id").values_list("id", "queue", "lease_number")):
        if storage_fault():
            return
        ticketed = ticketed_jobs()
        for job_id, queue, lease_number in waiting:
            if job_id not in ticketed:
                enqueue(job_id, queue, at_front=lease_number > 0)


def purge_evidence() -> None:
    """Past the retention period, a job that made nothing keeps only its log, its verdicts and its calls."""
    if (days := Controls.load().retention_days) is None:
        return
    expired = Step.objects.exclude(state={}).filter(
        job__status__in=(Job.Status.FAILED, Job.Status.CANCELLED),
        job__finished_at__lt=timezone.now() - timedelta(days=min(days, 36500)),
    )
    expired.update(state={}, evidence=[])


def sweep_forever(stop: threading.Event) -> None:
    while not stop.is_set():
        recover_jobs()
        with suppress(RedisError):
            redis().set(WORKERS_SEEN_KEY, 1, ex=lifecycle.LEASE_SECONDS)
            refill_queues()
        stop.wait(SWEEP_SECONDS)


def tidy_forever(stop: threading.Event) -> None:
    while not stop.is_set():
        purge_evidence()
        stamp_unused()
        SessionStore.clear_expired()
        stop.wait(TIDY_SECONDS)
