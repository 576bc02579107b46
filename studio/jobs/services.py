"""Starting and stopping jobs. Pages, the API, commands and batches all come through here."""

import logging
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

from django.db import Error as DatabaseError
from django.db import transaction

from generation.create import check_request
from generation.runner.graph import END
from generation.state import Request
from harness.messages import ExplainedError, say
from harness.project.files import Files, check_brought_project
from studio.accounts.models import User
from studio.database.storable import storable
from studio.games.models import Version
from studio.games.storage_probe import storage_fault
from studio.jobs import lifecycle, limits
from studio.jobs.calls import check_model, has_model
from studio.jobs.models import Job, Step, new_trace_id
from studio.jobs.queues import enqueue
from studio.refusals import Refused

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What binds a job, and who runs it."""

    model: str = ""
    max_calls: int | None = None
    max_dollars: float | None = None
    deadline: datetime | None = None
    trace_id: str = ""
    # Behind people at the keyboard. A service's jobs always are.
    background: bool = False
    # The caller will run it with `run_job`; workers take it only if the caller dies.
    inline: bool = False
    placement: str = Job.Placement.CURRENT
    batch_id: int | None = None
    idea_number: int | None = None


USUAL_TERMS = Terms()


def placement_for(base: Version | None, *, on_purpose: bool) -> str:
    """Where a change from a page goes. While a branch from `base` is under way, the next goes on top of it."""
    begun = Job.objects.in_line().filter(base_version=base, placement=Job.Placement.BRANCH)
    return Job.Placement.BRANCH if on_purpose and not begun.exists() else Job.Placement.CURRENT


def submit(
    *,
    owner: User,
    kind: str,
    input: dict[str, Any],
    words: str = "",
    base_version: Version | None = None,
    charged: bool = True,
    terms: Terms = USUAL_TERMS,
    rerun_of: Job | None = None,
) -> Job:
    """Store a job and queue it on commit, or raise Refused. Its version will go into its base's game, or a new one."""
    check_model(terms.model)
    if storage_fault():
        message = say("The studio cannot store files just now, so nothing was started. Try again shortly.")
        raise Refused("unavailable", message, retry_after_seconds=limits.RETRY_SECONDS)
    job = Job(
        owner=owner,
        kind=kind,
        input=storable(input),
        words=storable(words),
        game=rerun_of.game if rerun_of else base_version.game if base_version else None,
        base_version=base_version,
        placement=terms.placement,
        batch_id=terms.batch_id,
        idea_number=terms.idea_number,
        charged=charged,
        rerun_of=rerun_of,
        queue=Job.Queue.BACKGROUND if terms.background or owner.is_service else Job.Queue.PEOPLE,
        trace_id=storable(terms.trace_id) or new_trace_id(),
        model=terms.model,
        max_calls=terms.max_calls,
        max_dollars=terms.max_dollars,
        deadline=terms.deadline,
        lease_until=lifecycle.new_lease() if terms.inline else None,
    )
    try:
        with transaction.atomic():
            limits.admit(job)
            job.save()
    except DatabaseError:
        logger.exception("a job was refused because the database failed")
        message = say("The quota cannot be checked just now, so nothing was started. Try again shortly.")
        raise Refused("unavailable", message, retry_after_seconds=limits.RETRY_SECONDS) from None
    if not terms.inline:
        transaction.on_commit(partial(enqueue, job.pk, job.queue))
    return job


def start_create(
    *,
    owner: User,
    request: Request,
    base_version: Version | None = None,
    charged: bool = True,
    terms: Terms = USUAL_TERMS,
) -> Job:
    """Make a game from an idea. With `base_version` it is a remake, which stays in that version's game."""
    try:
        check_request(request, has_model=has_model())
    except ExplainedError as error:
        raise Refused("invalid", error.message) from None
    return submit(
        owner=owner,
        kind="create",
        input=request.model_dump(mode="json"),
        words=request.idea.strip(),
        base_version=base_version,
        charged=charged,
        terms=terms,
    )


def start_check(
    *, owner: User, files: Files, words: str = "", base_version: Version | None = None, terms: Terms = USUAL_TERMS
) -> Job:
    """Put files through the gates: an edit of `base_version`, or an import whose title is `words`. It is free."""
    try:
        check_brought_project(files)
    except ExplainedError as error:
        raise Refused("invalid", error.message) from None
    return submit(
        owner=owner,
        kind="check",
        input={"format": 1, "files": files},
        words=words,
        base_version=base_version,
        charged=False,
        terms=terms,
    )


def cancel_job(*, job: Job) -> bool:
    """End the job at once; its worker stops at its next move. False if it had ended already."""
    cancelled = lifecycle.end(Job.objects.filter(pk=job.pk), lifecycle.CANCELLED)
    job.refresh_from_db()
    return cancelled


class AlreadyRetried(Refused):
    def __init__(self, retry: Job) -> None:
        message = say("That job has been tried again already, as job {job}. Nothing new was started.", job=retry.pk)
        super().__init__("conflict", message)
        self.retry = retry


@transaction.atomic
def retry_job(*, job: Job, terms: Terms | None = None) -> Job:
    """The same task again, as a new job. After a fault of ours it goes on from the last step; else it starts afresh."""
    if job.status not in (Job.Status.FAILED, Job.Status.CANCELLED):
        raise Refused("conflict", say("Only a job that failed or was cancelled can be tried again."))
    if job.batch_id and not terms:
        raise Refused("conflict", say("This job belongs to batch {batch}. Run the batch again.", batch=job.batch_id))
    # The lock makes the second of two racing requests see the first one's job.
    if retry := Job.objects.light().select_for_update().get(pk=job.pk).retry:
        raise AlreadyRetried(retry)
    # Steps that were taken on one base are no use on another.
    base_may_move = job.base_moved or Job.objects.in_line().filter(game=job.game_id).exists()
    kept = list(job.steps.all()) if (job.infra or job.batch_id) and not base_may_move else []
    # A run that reached its end, or whose evidence is past retention, cannot be continued.
    if kept and (kept[-1].next_node == END or not kept[-1].state):
        kept = []
    return repeat(job, kept, charged=job.charged, terms=terms, placement=job.placement)


def rerun_job(*, job: Job, from_step: int) -> Job:
    """For admins: a new, free job that keeps the steps before `from_step` and does the rest again.

    Its version is kept beside the creator's, and does not become the current one.
    """
    if not job.ended:
        raise Refused("conflict", say("The job is still running. Cancel it first, or wait."))
    steps = list(job.steps.all())
    last = len(steps) + (not steps or steps[-1].next_node != END)
    if not 1 <= from_step <= last:
        raise Refused("invalid", say("This job can be run again from step 1 to {last}.", last=last))
    kept = steps[: from_step - 1]
    if not all(step.state for step in kept):
        raise Refused("conflict", say("This job's evidence is past retention, so it can only start again at step 1."))
    return repeat(job, kept, charged=False, terms=None, placement=Job.Placement.ASIDE)


def repeat(job: Job, steps: list[Step], *, charged: bool, terms: Terms | None, placement: str) -> Job:
    if job.game and job.game.deleted_at:
        raise Refused("conflict", say("The game has been deleted."))
    same_terms = Terms(
        model=job.model,
        max_calls=job.max_calls,
        max_dollars=job.max_dollars,
        background=job.queue == Job.Queue.BACKGROUND,
    )
    with transaction.atomic():
        again = submit(
            owner=job.owner,
            kind=job.kind,
            input=job.input,
            words=job.words,
            base_version=job.base_version,
            charged=charged,
            terms=replace(terms or same_terms, placement=placement),
            rerun_of=job,
        )
        for step in steps:
            step.pk, step.job = None, again
        Step.objects.bulk_create(steps)
    return again
