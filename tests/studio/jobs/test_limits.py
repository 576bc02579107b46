from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from generation.runner.outcome import Outcome
from generation.state import Request
from harness.messages import say
from studio.accounts.models import Level
from studio.accounts.services import service_account
from studio.jobs import lifecycle
from studio.jobs.limits import MAX_QUEUED, allowance
from studio.jobs.models import Controls, Job
from studio.jobs.running import run_job
from studio.jobs.services import Terms, cancel_job, start_check, start_create
from studio.refusals import Refused


def create(owner, idea="a cat catches fish", **terms):
    return start_create(owner=owner, request=Request(idea=idea), terms=Terms(**terms))


def refusal_of(*arguments, **options):
    try:
        create(*arguments, **options)
    except Refused as refusal:
        return refusal.code
    return None


def limit(user, *, daily_quota=None, jobs_at_once=None):
    user.level = Level.objects.create(name="limited", daily_quota=daily_quota, jobs_at_once=jobs_at_once)
    user.save()


@pytest.mark.parametrize(("idea", "words"), [(" \n", "empty"), ("x" * 20_001, "limit is 20000")])
def test_a_bad_idea_is_refused_and_costs_nothing(creator, idea, words):
    with pytest.raises(Refused, match=words):
        create(creator, idea)
    assert allowance(creator).used_today == 0


def test_the_quota_runs_out_and_starts_again_the_next_day(creator, other_creator):
    limit(creator, daily_quota=2)

    assert [refusal_of(creator) for _ in range(3)] == [None, None, "quota"]
    assert refusal_of(other_creator) is None

    Job.objects.update(created_at=timezone.now() - timedelta(days=1))
    assert allowance(creator).left_today == 2


def test_a_level_limits_jobs_at_once_free_ones_too(creator, played):
    limit(creator, daily_quota=5, jobs_at_once=1)
    free = start_check(owner=creator, files=played[0], words="An import")

    assert refusal_of(creator) == "jobs_at_once"
    assert allowance(creator).left_today == 5

    cancel_job(job=free)
    assert refusal_of(creator) is None


def test_racing_requests_cannot_overspend(transactional_db, creator):
    limit(creator, daily_quota=3)

    def race(_):
        try:
            return refusal_of(creator, inline=True)
        finally:
            connection.close()

    with ThreadPoolExecutor(12) as pool:
        answers = list(pool.map(race, range(12)))

    assert (answers.count(None), answers.count("quota"), Job.objects.count()) == (3, 9, 3)


@pytest.mark.parametrize(
    ("reason", "infra", "used"), [("harness_failed", True, 0), ("unsafe_prompt", False, 1), ("cancelled", False, 1)]
)
def test_of_the_jobs_that_began_an_infra_failure_is_refunded(creator, reason, infra, used):
    job = lifecycle.claim(create(creator).pk)

    lifecycle.end(lifecycle.held_by(job), Outcome(reason=reason, infra=infra, message=say("No.")))

    assert allowance(creator).used_today == used


def test_a_job_cancelled_in_the_queue_is_refunded(creator):
    cancel_job(job=create(creator))

    assert allowance(creator).used_today == 0


def test_if_the_quota_cannot_be_checked_the_job_is_refused(creator):
    def fail_to_count(execute, sql, *rest):
        if "COUNT(" in sql:
            raise OperationalError("disk I/O error")
        return execute(sql, *rest)

    with connection.execute_wrapper(fail_to_count):
        assert refusal_of(creator) == "unavailable"
    assert not Job.objects.exists()


def test_a_full_background_queue_does_not_shut_people_out(creator):
    backend = service_account("backend")
    Job.objects.bulk_create(Job(owner=backend, kind="create", queue="background") for _ in range(MAX_QUEUED - 1))

    assert [refusal_of(backend), refusal_of(backend), refusal_of(creator)] == [None, "busy", None]


def test_a_job_that_would_wait_past_its_deadline_is_refused(creator):
    now = timezone.now()
    timing = {"started_at": now - timedelta(minutes=10), "finished_at": now}
    Job.objects.create(owner=creator, kind="create", queue="people", status="succeeded", **timing)
    Job.objects.bulk_create(Job(owner=creator, kind="create", queue="people") for _ in range(32))

    assert refusal_of(creator, deadline=now + timedelta(minutes=15)) == "busy"
    assert refusal_of(creator, deadline=now + timedelta(minutes=30)) is None


def test_a_pause_refuses_new_jobs_and_holds_queued_ones(creator):
    job = create(creator)
    Controls.objects.update(paused=True)

    assert refusal_of(creator) == "paused"
    assert not run_job(job.pk)
    assert Job.objects.get().status == "queued"
