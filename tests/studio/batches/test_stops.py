from datetime import timedelta

from django.utils import timezone

from harness.judge.pipeline import Judge
from studio.batches import jobs
from studio.batches.figures.report import BatchReport
from studio.batches.ideas import Idea
from studio.batches.models import Batch
from studio.batches.pace import take_slot
from studio.batches.services import Source, start_batch, stop_batch
from studio.endpoints.current import environment_gateway
from studio.jobs.lifecycle import claim
from studio.jobs.models import Controls
from studio.jobs.queues import rq_queue, ticketed_jobs
from studio.jobs.services import cancel_job
from tests.support.batches import batch_script, fill, idea_in
from tests.support.model import refusal
from tests.support.replies import finding

# Each is killed at its design, which needs no play, and no five in a row for the same reason.
KILLS = [f"{kind} idea {number}" for number, kind in enumerate(["unsafe", "garbled"] * 3)]


def standing(report):
    return report.batch.status, report.batch.reason


def test_it_stops_when_over_thirty_percent_is_infra_and_goes_on_when_the_gateway_is_back(use_model, run_batch):
    model = use_model(batch_script(review=refusal(503, "no upstream")))
    ideas = [f"unsafe {number}" for number in range(4)] + [f"garbled {number}" for number in range(4)]
    ideas[2:2] = ["unsafe 4"]
    report = run_batch(ideas, calls_at_once=1)
    assert standing(report) == ("stopped", "too_much_infra")
    assert "no upstream" in str(report.batch.message)
    assert (report.summary.killed, report.summary.accept_rate) == (0, None)
    assert report.summary.pending

    model.script["review"] = lambda request: finding("P1" if idea_in(request) == "unsafe 0" else "P0")
    again = run_batch(ideas)
    assert (again.batch.pk, again.batch.status, again.summary.killed) == (report.batch.pk, "finished", 9)
    assert [idea_in(request) for request in model.asked("fill")].count("unsafe 1") == 1


def test_it_stops_when_five_kills_in_a_row_share_a_cause(use_model, run_batch):
    model = use_model(batch_script())
    report = run_batch([f"unsafe {number}" for number in range(12)], calls_at_once=1)
    assert standing(report) == ("stopped", "same_kill")
    assert "unsafe_prompt" in str(report.batch.message)
    assert 5 <= report.summary.killed <= len(model.asked("fill")) <= 7


def test_it_stops_at_once_when_there_is_no_credit_and_goes_on_with_another_model(use_model, run_batch, settings):
    model = use_model({"*": refusal(402, "Insufficient Balance")})
    report = run_batch(KILLS, calls_at_once=1)
    assert standing(report) == ("stopped", "no_credit")
    assert len(model.requests) <= 2

    model.script |= batch_script()
    settings.MODEL_NAME = "another"
    environment_gateway.cache_clear()
    for _ in range(2):
        again = run_batch(KILLS)
        assert (again.batch.pk, again.summary.killed, again.models) == (report.batch.pk, 6, ["another"])


def test_ideas_go_to_the_background_queue_a_few_at_a_time(transactional_db, redis, admin):
    batch = start_batch(by=admin, source=Source("ideas.txt", list(map(Idea, KILLS))), settings={"calls_at_once": 1})
    first, second = batch.jobs.order_by("pk")
    assert (ticketed_jobs(), len(rq_queue("background"))) == ({first.pk, second.pk}, 2)

    cancel_job(job=first)

    assert list(batch.jobs.active().order_by("pk").values_list("idea_number", flat=True)) == [2, 3]
    assert BatchReport(batch).summary.pending == len(KILLS)


def test_a_call_waits_for_its_gap_and_a_dead_workers_slot_lapses(transactional_db, admin):
    settings = {"calls_at_once": 2, "gap_seconds": 5}
    batch = start_batch(by=admin, source=Source("ideas.txt", list(map(Idea, KILLS))), settings=settings)
    dead, alive, waiting = (claim(job.pk) for job in batch.jobs.all()[:3])

    slots = [take_slot(batch, job) for job in (dead, alive, waiting)]
    assert (slots[1].starts_at - slots[0].starts_at, slots[2]) == (timedelta(seconds=5), None)

    batch.jobs.filter(pk=dead.pk).update(lease_until=timezone.now())
    assert take_slot(batch, waiting).starts_at - slots[0].starts_at == timedelta(seconds=10)


def test_calls_lost_to_an_unreadable_review_never_make_a_kill(use_model, run_batch):
    use_model(batch_script(review="Looks fine to me!"))
    (entry,) = run_batch(["a hedgehog pops balloons"], calls_per_idea=3).lines
    assert (entry.decision, entry.calls) == ("infra", 3)


def test_it_pauses_without_a_browser_and_pays_for_nothing(use_model, run_batch, monkeypatch, tmp_path):
    model = use_model(batch_script())
    with monkeypatch.context() as patch, Judge(str(tmp_path / "no-browser")) as blind:
        patch.setattr(jobs, "require_browser", blind.check_ready)
        report = run_batch(KILLS[:2])
    assert standing(report) == ("paused", "no_browser")
    assert (report.summary.pending, model.requests) == (2, [])
    assert run_batch(KILLS[:2]).summary.killed == 2


def test_it_stops_at_its_time_limit(use_model, run_batch):
    use_model(batch_script(), delay_seconds=0.1)
    report = run_batch(KILLS, minutes=0.001)
    assert standing(report) == ("stopped", "time_limit")
    assert report.summary.pending == len(KILLS)


def test_it_pauses_with_the_studio(use_model, run_batch):
    def pause_then_fill(request):
        Controls.objects.update(paused=True)
        return fill(request)

    use_model(batch_script(fill=pause_then_fill))
    report = run_batch(KILLS, calls_at_once=1)
    assert standing(report) == ("paused", "paused")
    assert report.summary.pending >= 4


def test_an_admins_stop_lets_the_call_under_way_finish_and_keeps_it(use_model, run_batch, admin):
    def stop_then_fill(request):
        stop_batch(batch=Batch.objects.get(), by=admin)
        return fill(request)

    model = use_model(batch_script(fill=stop_then_fill))
    report = run_batch(["unsafe one"])
    assert (standing(report), report.summary.pending) == (("stopped", "cancelled"), 1)
    (entry,) = run_batch(["unsafe one"]).lines
    assert (entry.decision, entry.spent_on["making"].calls, len(model.asked("fill"))) == ("kill", 2, 1)


def test_an_idea_stays_within_its_calls_and_the_batch_within_its_calls_at_once(use_model, run_batch):
    model = use_model(batch_script(), delay_seconds=0.05)
    report = run_batch(
        [f"off-topic {word}" for word in ("yak", "submarine", "饺子", "kite")], calls_per_idea=3, calls_at_once=2
    )
    assert {(entry.reason, entry.calls) for entry in report.lines} == {("calls", 3)}
    assert model.most_at_once <= 2
