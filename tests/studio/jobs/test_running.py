import logging
import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import Value
from django.db.models.functions import Concat
from django.urls import reverse
from django.utils import timezone

from generation.runner.outcome import Outcome
from generation.runner.progress import ShotTaken, StepStarted
from generation.starters.kit import kit
from generation.state import Request
from harness.messages import say
from studio.accounts.models import User
from studio.games.models import Build, Game, Version
from studio.games.services import delete_game
from studio.job_table import TABLE
from studio.jobs.lease import background_play
from studio.jobs.lifecycle import MAX_LOST_LEASES, claim
from studio.jobs.limits import allowance, spending
from studio.jobs.models import Controls, Job
from studio.jobs.running import run_job
from studio.jobs.services import Terms, cancel_job, rerun_job, retry_job, start_check, start_create
from studio.jobs.table import Kind
from studio.jobs.upkeep import purge_evidence, recover_jobs
from studio.refusals import Refused
from studio.server.logs import AddTrace
from studio.web.templatetags.ui import money
from tests.support.model import API_KEY, refusal
from tests.support.replies import CLEAN, GAME, code_route, files_reply, finding, starter_route
from tests.support.storage import clean_up, stored_files

pytestmark = pytest.mark.django_db(transaction=True)
WHOLE = kit() | GAME
UNSAFE = finding("P0")
THROWING = {"game-logic.js": GAME["game-logic.js"].replace("export default", "throw new Error('no');\nexport default")}


def start(owner, route="starter", **terms):
    return start_create(
        owner=owner, request=Request(idea="pop balloons", route=route), terms=Terms(inline=True, **terms)
    )


def run(job, **options):
    run_job(job.pk, **options)
    job.refresh_from_db()
    return job


def nodes(job):
    return [step.node for step in job.steps.all()]


def in_thread(function):
    def target():
        function()
        connection.close()

    thread = threading.Thread(target=target)
    thread.start()
    thread.join()


@pytest.fixture
def priced(settings, tmp_path):
    settings.MODELS_FILE = tmp_path / "models.yaml"
    settings.MODELS_FILE.write_text("models:\n  scripted:\n    price: {input: 1, output: 2}\n")


def test_a_repaired_game_keeps_every_attempt_and_every_call(creator, priced, use_model):
    model = use_model(code_route(code=files_reply(GAME | THROWING), fix=files_reply(GAME)))

    job = run(start(creator, "code"))

    assert (job.status, job.version, job.game.title) == ("succeeded", job.game.head, "Balloon Pop")
    broken, mended = job.steps.filter(node="play")
    assert ("A" in broken.failed_gates, mended.failed_gates) == (True, "")
    assert mended.read_evidence("bundle.js").decode() == job.version.bundle
    calls = list(job.calls.all())
    assert len(calls) == len(model.requests) == job.call_count == 8
    assert job.tokens == sum(call.prompt_tokens + call.completion_tokens for call in calls) > 0
    assert job.cost == pytest.approx((job.prompt_tokens + 2 * job.completion_tokens) / 1e6)
    assert "pop balloons" in str(calls[0].call.request) and calls[0].call.reply.startswith("Title:")
    assert API_KEY not in str([call.call_json for call in calls])
    assert not run_job(job.pk)
    assert Version.objects.count() == 1


def test_an_unknown_price_is_unknown_and_not_zero(creator, use_model):
    use_model(starter_route(review=UNSAFE))

    job = run(start(creator))

    assert (job.status, job.reason, job.cost, job.version) == ("failed", "unsafe_prompt", None, None)
    assert spending(owner=creator).unpriced_calls == 2


def test_the_spending_cap_stops_a_running_job_and_refuses_the_next(creator, priced, use_model):
    model = use_model(starter_route())
    job = start(creator)
    Controls.objects.update(daily_cap_dollars=1e-6)

    run(job)

    assert (job.reason, len(model.requests), allowance(creator).used_today) == ("spending_cap", 1, 0)
    with pytest.raises(Refused, match="spending cap"):
        start(creator)


def test_a_jobs_own_call_limit_binds_it(creator, use_model):
    model = use_model(starter_route())

    job = run(start(creator, max_calls=1))

    assert (job.status, job.infra, len(model.requests)) == ("failed", False, 1)
    assert "limit of 1 model calls" in str(job.message)


def test_cancelling_interrupts_a_call_that_would_never_end(creator, use_model):
    def cancel_and_hang(request):
        in_thread(lambda: cancel_job(job=Job.objects.get()))
        model.closed.wait()
        return CLEAN

    model = use_model(starter_route(review=cancel_and_hang))

    job = run(start(creator))

    assert (job.status, nodes(job), job.version) == ("cancelled", ["fill"], None)
    assert not cancel_job(job=job)


def test_a_job_past_its_deadline_fails_whether_it_waits_or_runs(creator):
    waiting, running = (start(creator, deadline=timezone.now()) for _ in range(2))

    run(running)
    recover_jobs()

    waiting.refresh_from_db()
    assert (waiting.reason, waiting.refunded) == ("deadline_exceeded", True)
    assert (running.reason, nodes(running)) == ("deadline_exceeded", [])


class Killed(BaseException):
    pass


def lapse():
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))


def test_a_call_that_ended_before_its_step_did_is_not_paid_again(creator, use_model, monkeypatch):
    model = use_model(starter_route(review=UNSAFE))
    job = start(creator)

    def die(*_):
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr("studio.jobs.lease.Lease.save", die)
        run(job)
    assert (len(model.asked("fill")), nodes(job)) == (1, [])
    assert not run_job(job.pk), "the lease still holds"

    lapse()
    run(job)

    assert (job.lease_number, job.reason, len(model.asked("fill")), job.call_count) == (2, "unsafe_prompt", 1, 2)


def test_a_stalled_attempt_cannot_write_once_another_has_the_job(creator, use_model, monkeypatch):
    monkeypatch.setattr("studio.jobs.running.Leases._renew", lambda *_: None)

    def stall(request):
        in_thread(lambda: (lapse(), run_job(job.pk)))
        return CLEAN

    use_model(starter_route(review=[stall, UNSAFE]))
    job = start(creator)

    run(job)

    assert (job.lease_number, job.reason, nodes(job)) == (2, "unsafe_prompt", ["fill", "review", "triage"])
    assert [call.step_number for call in job.calls.all()] == [1, 2, None]
    assert not Version.objects.exists()


def test_a_job_that_kills_every_worker_is_given_up_and_refunded(creator):
    job = start(creator)
    while claim(job.pk):
        lapse()
        recover_jobs()

    job.refresh_from_db()
    assert (job.reason, job.lease_number, job.refunded) == ("worker_lost", MAX_LOST_LEASES, True)


def broken(_):
    raise TypeError


def test_a_crash_of_ours_is_infra_and_is_logged_with_the_trace_id(creator, monkeypatch, caplog):
    caplog.handler.addFilter(AddTrace())
    monkeypatch.setitem(TABLE.kinds, "create", Kind(broken, on_end=[]))

    job = run(start(creator, trace_id="t-812\nforged"))

    assert (job.reason, job.infra) == ("internal_error", True)
    assert [record.trace for record in caplog.records if record.levelno == logging.ERROR] == [r" trace=t-812\nforged"]


def test_an_end_hook_that_raises_holds_up_neither_its_job_nor_the_recovery_of_others(creator, monkeypatch):
    def rename_owner(job):
        User.objects.filter(pk=job.owner_id).update(username=Concat("username", Value("!")))

    monkeypatch.setitem(TABLE.kinds, "create", Kind(lambda _: Outcome(message=say("Done")), [rename_owner, broken]))
    late, abandoned, done = start(creator, deadline=timezone.now()), start(creator), start(creator)
    claim(abandoned.pk)
    lapse()

    recover_jobs()
    run(done)

    for row in (late, abandoned, creator):
        row.refresh_from_db()
    assert (late.reason, abandoned.status, abandoned.lost_leases) == ("deadline_exceeded", "queued", 1)
    assert (done.reason, done.refunded) == ("internal_error", True)
    assert creator.username == "creator!!", "the sound hook took effect once for each job"


def test_trying_again_after_a_gateway_fault_goes_on_from_the_last_step(creator, use_model):
    model = use_model(starter_route(review=[refusal(401, "bad key"), UNSAFE]))
    failed = run(start(creator))
    assert (failed.infra, nodes(failed)) == (True, ["fill"])

    again = run(retry_job(job=failed))

    assert (again.rerun_of, nodes(again), len(model.asked("fill"))) == (failed, ["fill", "review", "triage"], 1)
    assert allowance(creator).used_today == 1


def test_a_job_is_tried_again_once_and_its_game_shows_what_all_tries_cost(creator, priced, use_model, client):
    use_model(starter_route(review=[refusal(401, "bad key"), CLEAN]))
    failed = run(start(creator))
    cancel_job(job=rerun_job(job=failed, from_step=1))
    client.force_login(creator)

    first, second = (client.post(reverse("web:retry", args=[failed.pk]), follow=True) for _ in range(2))

    again = run(failed.retry)
    assert first.redirect_chain == second.redirect_chain == [(reverse("web:job", args=[again.pk]), 302)]
    assert f"already, as job {again.pk}" in second.text and f"as job {again.pk}" not in first.text
    assert (Job.objects.count(), allowance(creator).used_today) == (3, 1)
    assert again.spent.dollars == pytest.approx(failed.cost + again.cost) and failed.cost > 0
    assert f"Cost {money(again.spent.dollars)}" in client.get(reverse("web:game", args=[again.game_id])).text


@pytest.mark.parametrize(
    ("script", "reason", "refunded"),
    [
        ({"design": "I would rather not."}, "config_invalid", True),
        ({"code": "No code today.", "fix": "Still none."}, "not_runnable", True),
        ({"code": files_reply(GAME | THROWING), "fix": "Still none."}, "not_runnable", False),
    ],
)
def test_a_job_whose_model_wrote_nothing_to_play_is_refunded(creator, use_model, script, reason, refunded):
    use_model(code_route(**script))

    job = run(start(creator, "code"))

    assert (job.reason, job.infra, job.refunded) == (reason, False, refunded)


def test_an_admin_can_rerun_from_a_step_for_free(creator, use_model):
    model = use_model(starter_route(review=[UNSAFE, CLEAN]))
    killed = run(start(creator))
    with pytest.raises(Refused, match="step 1 to 3"):
        rerun_job(job=killed, from_step=4)

    again = run(rerun_job(job=killed, from_step=2))

    assert (again.status, len(model.asked("fill")), len(model.asked("review"))) == ("succeeded", 1, 2)
    assert (nodes(killed), allowance(creator).used_today) == (["fill", "review", "triage"], 1)


def test_an_edit_becomes_a_version_only_through_the_gates(creator, make_version):
    base = make_version(creator)

    broken = run(start_check(owner=creator, files=WHOLE | THROWING, base_version=base))
    assert (broken.reason, broken.last_play().verdict.passed, Game.objects.get().head) == ("not_runnable", False, base)

    version = run(start_check(owner=creator, files=WHOLE, base_version=base)).version
    assert (version.origin, version.base_version, version.files, Game.objects.get().head) == (
        "edit",
        base,
        WHOLE,
        version,
    )


@pytest.mark.parametrize("background", [True, False])
def test_only_background_jobs_queue_for_their_turn_to_play(creator, background):
    job = start_create(owner=creator, request=Request(idea="pop 5 balloons"), terms=Terms(background=background))
    held = set()

    def look_and_stop(event):
        if isinstance(event, ShotTaken):
            held.add(background_play.locked())
            raise Killed

    with pytest.raises(Killed):
        run(job, watch=look_and_stop)

    assert (held, background_play.locked()) == ({background}, False)


def test_a_game_deleted_meanwhile_gets_no_version(creator, make_version):
    base = make_version(creator)
    job = start_check(owner=creator, files=WHOLE, base_version=base)

    run(job, watch=lambda event: isinstance(event, StepStarted) and delete_game(game=base.game))

    assert (job.status, Version.objects.count()) == ("cancelled", 1)
    assert Build.objects.count() == 1


def test_a_failed_jobs_evidence_goes_after_the_retention_period(creator, make_version):
    version = make_version(creator)
    job = run(start_check(owner=creator, files=WHOLE | THROWING, base_version=version))
    purge_evidence()
    clean_up()
    assert job.last_play().all_evidence()
    files = stored_files()

    Job.objects.update(finished_at=timezone.now() - timedelta(days=31))
    purge_evidence()
    clean_up()

    assert stored_files() < files and job.last_play() is None
    assert job.steps.get().verdict.failed_gates and version.build.read_evidence("verdict.json")
