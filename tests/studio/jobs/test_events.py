import asyncio
from contextlib import aclosing

import pytest
from channels.db import database_sync_to_async

from generation.runner import progress, store
from generation.state import Request
from harness.messages import say
from studio.jobs import lifecycle
from studio.jobs.events import follow
from studio.jobs.lease import Lease
from studio.jobs.models import Job
from studio.jobs.queues import rq_queue, ticketed_jobs
from studio.jobs.services import Terms, cancel_job, start_create
from studio.jobs.upkeep import refill_queues

pytestmark = pytest.mark.django_db(transaction=True)


def start(owner, **terms):
    return start_create(owner=owner, request=Request(idea="a cat"), terms=Terms(**terms))


@pytest.fixture
def lease(creator):
    return Lease(lifecycle.claim(start(creator, inline=True).pk), lambda event: None)


def begin(lease, number, *texts):
    lease.progress(progress.StepStarted(number, "design", say("Designing")))
    for text in texts:
        lease.progress(progress.TextWritten(text))


def finish(lease, number):
    fields = {"node": "design", "title": say("Designing"), "edge": "on", "next_node": "code", "duration_ms": 1}
    lease.save(store.Checkpoint(number=number, state={}, **fields), {})


def watch(job, reactions, after=0):
    """Follow the job to its end. `reactions` maps an event to what happens once it has arrived."""

    async def collect():
        seen = []
        async with asyncio.timeout(90), aclosing(follow(job.pk, after=after)) as events:
            async for event in events:
                seen.append(event.get("status") or event.get("text") or f"{event['type']} {event['step']}")
                if reaction := reactions.pop(seen[-1], None):
                    await database_sync_to_async(reaction)()
        return seen

    return asyncio.run(collect())


def test_a_late_watcher_gets_the_stored_steps_and_the_running_steps_text(redis, lease):
    begin(lease, 1, "old text")
    finish(lease, 1)
    begin(lease, 2, "A cat", "A cat and fish")

    seen = watch(lease.job, {" and fish": lambda: finish(lease, 2), "step 2": lambda: cancel_job(job=lease.job)})

    assert seen == ["step 1", "running", "started 2", "A cat", " and fish", "step 2", "cancelled"]


def test_when_the_model_starts_over_so_does_the_text(redis, lease):
    begin(lease, 1, "A cat", "A dog")

    seen = watch(lease.job, {"A dog": lambda: cancel_job(job=lease.job)})

    assert seen == ["running", "started 1", "A cat", "started 1", "A dog", "cancelled"]


def test_steps_whose_announcement_was_lost_still_arrive_once_and_in_order(redis, lease):
    finish(lease, 1)

    def lose_one():
        finish(lease, 2)
        redis.flushall()
        finish(lease, 3)

    seen = watch(lease.job, {"running": lose_one, "step 3": lambda: cancel_job(job=lease.job)}, after=1)

    assert seen == ["running", "step 2", "step 3", "cancelled"]


def test_a_watcher_needs_no_redis(lease):
    seen = watch(lease.job, {"running": lambda: (finish(lease, 1), cancel_job(job=lease.job))})

    assert seen == ["running", "step 1", "cancelled"]


def test_lost_tickets_are_sent_again_once_with_interrupted_jobs_first(redis, creator):
    first, second, interrupted = (start(creator) for _ in range(3))
    start(creator, inline=True)
    assert ticketed_jobs() == {first.pk, second.pk, interrupted.pk}
    lifecycle.claim(interrupted.pk)
    lifecycle.release(Job.objects.all(), lost=True)
    redis.flushall()

    refill_queues()
    refill_queues()

    assert [ticket.args[0] for ticket in rq_queue("people").jobs] == [interrupted.pk, first.pk, second.pk]
