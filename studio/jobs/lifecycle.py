"""Every change of a job's status. Each is a conditional update, so it happens once whoever races for it."""

import logging
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F, Q
from django.db.models.functions import Coalesce, Now
from django.utils import timezone

from generation.runner.outcome import Outcome, Reason
from harness.messages import say
from modify.reported import NOTHING_TO_MEND
from studio.database.storable import storable
from studio.games.services import NewVersion, add_version
from studio.jobs.events import announce, status_event
from studio.jobs.models import Job, JobQuerySet
from studio.jobs.table import table
from studio.server.logs import tracing

logger = logging.getLogger(__name__)
LEASE_SECONDS = 15
MAX_LOST_LEASES = 6
# A change that cannot be moved onto the current version ends with one of these, before any work is done.
COLLISION, NOT_APPLICABLE = NOT_BEGUN = ("collision", "not_applicable")

CANCELLED = Outcome(reason="cancelled", message=say("The job was cancelled."))
GAME_DELETED = Outcome(reason="cancelled", message=say("The game was deleted while the job ran."))
PAST_DEADLINE = Outcome(reason="deadline_exceeded", message=say("The job did not finish before its deadline."))
WORKER_LOST = Outcome(
    reason="worker_lost", message=say("The job's worker died every time it was tried. Tell an admin."), infra=True
)
CRASHED = Outcome(
    reason="internal_error", message=say("The studio failed, not the game. Try again, or tell an admin."), infra=True
)


def new_lease() -> datetime:
    return timezone.now() + timedelta(seconds=LEASE_SECONDS)


def unleased() -> Q:
    """No living process is seeing to the job."""
    return Q(lease_until=None) | Q(lease_until__lt=timezone.now())


def held_by(job: Job) -> JobQuerySet:
    """The job's row, as long as the worker that claimed `job` still holds it."""
    return Job.objects.filter(pk=job.pk, status=Job.Status.RUNNING, lease_number=job.lease_number)


@transaction.atomic
def claim(job_id: int) -> Job | None:
    """Take the job's lease, unless the job has ended, waits in its game's line, or a living worker has it."""
    if Job.objects.behind_another().filter(pk=job_id).exists():
        return None
    free = Job.objects.active().filter(Q(status=Job.Status.QUEUED) | unleased(), pk=job_id)
    started_at = Coalesce("started_at", Now())
    if not free.update(
        status=Job.Status.RUNNING, lease_number=F("lease_number") + 1, lease_until=new_lease(), started_at=started_at
    ):
        return None
    job = Job.objects.select_related("owner").get(pk=job_id)
    transaction.on_commit(partial(announce, job.pk, status_event(job)))
    return job


def release(jobs: JobQuerySet, *, lost: bool) -> int:
    """Put running jobs back in the queue. Their steps stay, so the next worker goes on from there."""
    running = jobs.filter(status=Job.Status.RUNNING)
    return running.update(status=Job.Status.QUEUED, lease_until=None, lost_leases=F("lost_leases") + int(lost))


def is_refunded(job: Job) -> bool:
    """No task is spent on a fault of ours, on work that never began, or on replies that gave nothing to play."""
    if job.infra or job.started_at is None or job.reason in (*NOT_BEGUN, *NOTHING_TO_MEND):
        return True
    gave_up = job.reason in (Reason.CONFIG_INVALID, Reason.NOT_RUNNABLE)
    return gave_up and not job.steps.filter(verdict_json__isnull=False).exists()


def give_version(job: Job, new: NewVersion) -> None:
    """Add the job's version to its game, or to a new one. The job is left to be saved."""
    job.version = add_version(
        owner=job.owner,
        game=job.game,
        base=job.base_version,
        words=job.words,
        new=new,
        # The creator may have gone back to another version while the job ran.
        make_head=lambda: job.placement != Job.Placement.ASIDE and not job.base_moved,
    )
    job.game = job.version.game


def end(
    match: JobQuerySet, outcome: Outcome, *, result: dict[str, Any] | None = None, new: NewVersion | None = None
) -> bool:
    """End the one job that `match` selects, if it is still active: status, version, refund and hooks together.

    If our own code raises, all that is undone. The job then ends with no version and with the hooks that do work.
    """
    try:
        return store_end(match, outcome, result or {}, new, hooks_may_fail=False)
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        logger.exception("a job could not be ended as it should")
        return store_end(match, CRASHED if outcome.succeeded else outcome, {}, None, hooks_may_fail=True)


@transaction.atomic
def store_end(
    match: JobQuerySet, outcome: Outcome, result: dict[str, Any], new: NewVersion | None, *, hooks_may_fail: bool
) -> bool:
    job = match.active().select_for_update().first()
    if job is None:
        return False
    if outcome.succeeded and new:
        if job.game and job.game.deleted_at:
            outcome = GAME_DELETED
        else:
            give_version(job, new)
    failed = Job.Status.CANCELLED if outcome.reason == CANCELLED.reason else Job.Status.FAILED
    job.status = Job.Status.SUCCEEDED if outcome.succeeded else failed
    job.reason, job.infra = outcome.reason or "", outcome.infra
    job.message_json, job.result = storable(outcome.message.model_dump()), storable(result)
    job.refunded = job.charged and is_refunded(job)
    job.finished_at, job.lease_until = timezone.now(), None
    job.save()
    with tracing(job.trace_id):
        for hook in table().kinds[job.kind].on_end:
            with suppress(*[Exception] if hooks_may_fail else []), transaction.atomic():
                hook(job)
        logger.info("%s %s%s", job, job.status, f" ({job.reason})" if job.reason else "")
    transaction.on_commit(partial(announce, job.pk, status_event(job)))
    return True
