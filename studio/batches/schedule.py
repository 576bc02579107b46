"""Moves a batch on: queues its next jobs, a few at a time, and ends its run. All that it knows is in the database."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from generation.runner.outcome import Outcome
from harness.messages import Message, say
from studio.batches import jobs, stops
from studio.batches.figures import checks
from studio.batches.figures.ledger import read_ledger
from studio.batches.models import CHECKS, Batch, CallSlot
from studio.gallery.publishing import auto_approve, freeze_batch, request_publishing
from studio.games.models import Version
from studio.jobs import lifecycle
from studio.jobs.limits import check_studio_open
from studio.jobs.models import Job
from studio.refusals import Refused, one_decision_at_a_time

TICK_SECONDS = 2
Start = Callable[[], object]


def advance_forever(stop: threading.Event) -> None:
    """For what no job's end announces: the time limit, a pause, and a worker that died just after an end."""
    while not stop.wait(TICK_SECONDS):
        for batch_id in Batch.objects.filter(ended_at=None).values_list("pk", flat=True):
            advance_soon(batch_id)


def advance_its_batch(job: Job) -> None:
    if job.batch_id:
        advance_soon(job.batch_id)


def advance_soon(batch_id: int) -> None:
    """After the commit, so that it holds no lock of the caller's. If it raises, that is logged and no more."""
    transaction.on_commit(lambda: advance(batch_id), robust=True)


def advance(batch_id: int) -> None:
    """It may be called at any time, from anywhere, any number of times."""
    with one_decision_at_a_time():
        batch = Batch.objects.filter(pk=batch_id, ended_at=None).first()
        if batch is None:
            return
        if not batch.reason and (outcome := start_jobs(batch)):
            batch.ask_to_stop(outcome)
        if not batch.jobs.active().exists():
            end_run(batch)
    if batch.reason:
        waiting = batch.jobs.active().filter(lifecycle.unleased())
        for job_id in waiting.values_list("pk", flat=True):
            lifecycle.end(waiting.filter(pk=job_id), jobs.STOPPED)


def start_jobs(batch: Batch) -> Outcome | None:
    """Fill the batch's room with jobs, or say why it must stop."""
    this_run = list(batch.this_run().only("kind", "idea_number", "status", "reason", "infra", "message_json"))
    tries = Counter(job.idea_number for job in this_run if job.kind == batch.idea_kind)
    # Ideas that failed in an earlier run go last, or a few that always fail would stop every run at its start.
    ranks = {("infra", 1): 0, ("pending", 0): 1, ("infra", 0): 2}
    items = batch.items.decided().exclude(job__status__in=Job.ACTIVE).values_list("number", "decision")
    due = sorted((ranks[key], number) for number, decision in items if (key := (decision, tries[number])) in ranks)
    if outcome := stops.reason_to_stop(batch, this_run, due={number for _, number in due}):
        return outcome
    try:
        for start in starts(batch, [(number, tries[number] > 0) for _, number in due]):
            # Twice as many jobs as calls, so that the model is kept busy while games are played.
            if timezone.now() > batch.deadline or batch.jobs.active().count() >= batch.calls_at_once * 2:
                break
            start()
        else:
            if not batch.jobs.active().exists():
                return None
        check_studio_open()
    except Refused as refusal:
        return Outcome(reason=refusal.code, message=refusal.message)
    if timezone.now() > batch.deadline:
        message = say("Stopped at the limit of {minutes} minutes.", minutes=f"{batch.minutes:g}")
        return Outcome(reason="time_limit", message=message)
    return None


def starts(batch: Batch, due: list[tuple[int, bool]]) -> Iterator[Start]:
    """What is left to do, in order: reviews before publishing, ideas, and then the checks on the reviewer."""
    if batch.purpose == Batch.Purpose.FEED:
        failed_before = Q(submission__in=batch.failed_reviews().filter(review_job__created_at__lt=batch.started_at))
        accepts = Version.objects.filter(job__batch=batch, game__deleted_at=None)
        for version in accepts.filter(Q(submission=None) | failed_before).order_by("pk"):
            yield partial(request_publishing, version=version, by=None, batch=batch.key)
    for number, second_try in due:
        yield partial(jobs.start_idea, batch, number, second_try=second_try)
    if (
        batch.prompt_id
        or batch.purpose == Batch.Purpose.TRIAL
        or batch.jobs.active().filter(kind=batch.idea_kind).exists()
    ):
        return
    lines = read_ledger(batch)
    for check in CHECKS:
        begun = batch.this_run() | batch.jobs.active()
        numbers = set(begun.filter(kind=check).values_list("idea_number", flat=True))
        for line in checks.still_to_check(lines, check, seed=batch.pk):
            if line.number not in numbers:
                yield partial(jobs.start_check, batch, line, check)


def end_run(batch: Batch) -> None:
    if not batch.prompt_id:
        freeze_if_disputed(batch)
    if not batch.reason:
        auto_approve(batch=batch.key)
        if failed := batch.failed_reviews().values_list("review_job__message_json", flat=True):
            message = say(
                "Accepts whose review before publishing failed, so that nobody can approve them: {count}. {cause}",
                count=len(failed),
                cause=Message.model_validate(failed[0]),
            )
            batch.ask_to_stop(Outcome(reason="review_failed", message=message))
    CallSlot.objects.filter(job__batch=batch).delete()  # Those of workers that died.
    batch.ended_at = timezone.now()
    batch.save(update_fields=["ended_at"])


def freeze_if_disputed(batch: Batch) -> None:
    """Each set of second reviews is weighed once, so that running the batch again does not undo an unfreeze."""
    lines = read_ledger(batch)
    result = checks.second_review(lines)
    # Reviews that are still owed count as agreeing: the freeze comes as soon as it is certain, and no sooner.
    owed = len(checks.still_to_check(lines, "second_review", seed=batch.pk))
    if not result.model_copy(update={"sampled": result.sampled + owed}).freezes:
        return
    unweighed = Batch.objects.filter(pk=batch.pk, second_reviews_weighed__lt=result.sampled)
    if unweighed.update(second_reviews_weighed=result.sampled):
        reason = say(
            "The second review objected to {disagreed} of {sampled} accepted designs, which is over {limit}%.",
            disagreed=result.disagreed,
            sampled=result.sampled,
            limit=checks.MOST_DISAGREEMENT_PERCENT,
        )
        freeze_batch(batch=batch.key, reason=reason)
