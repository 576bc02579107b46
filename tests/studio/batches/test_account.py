"""Every figure comes from the same rows."""

import json

import pytest
from django.urls import reverse

from studio.batches.figures.ledger import ledger_text
from studio.batches.figures.report import BatchReport, report_file
from studio.batches.models import Batch
from studio.batches.services import resume_batch, stop_batch
from studio.desk.tallies import Subject, totals
from studio.gallery.models import Submission
from studio.gallery.publishing import review_again
from studio.jobs.limits import spending
from studio.jobs.models import Job
from studio.jobs.services import rerun_job, retry_job
from studio.refusals import Refused
from tests.support.batches import batch_script, idea_in, review
from tests.support.model import refusal
from tests.support.replies import CLEAN

GOOD = "a hedgehog pops balloons"


@pytest.fixture(autouse=True)
def priced(settings, tmp_path):
    settings.MODELS_FILE = tmp_path / "models.yaml"
    settings.MODELS_FILE.write_text("models:\n  scripted:\n    price: {input: 1, output: 2}\n")


def add_up(model, apart=()):
    """Check every account against what the model was really asked. `apart` are jobs that are not the batch's."""
    report = BatchReport(Batch.objects.get())
    figures, ledger = report.as_json(), [json.loads(line) for line in ledger_text(report.lines).splitlines()]
    jobs, (overall,), (by_model,) = Job.objects.all(), *(totals(of, since=None) for of in (Subject.JOBS, Subject.MODEL))
    assert spending().calls == len(model.requests)
    for in_ledger, in_job, in_tally in (
        ("calls", "call_count", "calls"),
        ("tokens", "tokens", "tokens"),
        ("costDollars", "cost", "cost"),
    ):
        everything = pytest.approx(getattr(spending(), in_tally))
        outside = sum(getattr(job, in_job) for job in jobs if job in apart)
        assert figures[in_ledger] + outside == everything
        assert sum(line[in_ledger] for line in ledger) + outside == everything
        assert sum(part[in_tally] for part in figures["spentOn"].values()) + outside == everything
        assert sum(getattr(job, in_job) for job in jobs) == everything
        assert (getattr(overall, in_tally), getattr(by_model, in_tally)) == (everything, everything)
        assert sum(getattr(row, in_tally) for row in totals(Subject.PROMPT, since=None)) == everything
    assert (by_model.passed, by_model.failed, overall.undecided) == (overall.passed, overall.failed, 0)
    return figures, overall


def test_the_figures_add_up_through_a_stop_a_resume_and_a_rerun(use_model, run_batch, finish_batch, run_jobs, admin):
    def stop_at_the_last_call_of_the_good_idea(request):
        if idea_in(request) == GOOD and (batch := Batch.objects.get()).run_count == 1:
            stop_batch(batch=batch, by=admin)
            assert batch.status == "stopping"
        return review(request)

    model = use_model(batch_script(review=stop_at_the_last_call_of_the_good_idea))
    stopped = run_batch([GOOD, "garbled kite", "unsafe yak", "off-topic submarine"], calls_at_once=1)
    figures, _ = add_up(model)
    assert (figures["status"], figures["accepted"], figures["infra"]) == ("stopped", 0, 0)
    assert figures["calls"] >= 2 and stopped.lines[0].decision == "pending"
    with pytest.raises(Refused, match="belongs to batch"):
        retry_job(job=Job.objects.get(pk=stopped.lines[0].job_id))

    finished = finish_batch(resume_batch(batch=stopped.batch, by=admin))
    figures, overall = add_up(model)
    good = Job.objects.get(pk=finished.lines[0].job_id)
    assert (figures["status"], figures["accepted"], figures["killed"]) == ("finished", 1, 3)
    assert (overall.passed, overall.failed, good.call_count) == (1, 3, 0), "the accept was made of kept steps alone"
    published = len(model.asked("review-version"))
    assert [part["calls"] for part in figures["spentOn"].values()] == [10, 4, published]

    review_again(submission=Submission.objects.get(), by=admin)
    rerun = rerun_job(job=Job.objects.get(pk=finished.lines[2].job_id), from_step=2)
    run_jobs()
    figures, overall = add_up(model, apart=[rerun])
    assert (figures["spentOn"]["publishing"]["calls"], figures["killed"], overall.failed) == (2 * published, 3, 4)


def test_a_batch_whose_publishing_reviews_failed_says_so_and_makes_them_when_run_again(
    use_model, run_batch, client, admin
):
    model = use_model(batch_script(**{"review-version": refusal(400, "No pictures here.")}))
    report = run_batch([GOOD])
    assert (report.batch.status, report.batch.reason, report.reviews_failed) == ("stopped", "review_failed", 1)
    assert "No pictures here." in report_file(report) and report.lines[0].publishing_review == "failed"

    model.script["review-version"] = CLEAN
    report = run_batch([GOOD])
    assert (report.batch.status, report.reviews_failed, len(model.asked("fill"))) == ("finished", 0, 1)
    client.force_login(admin)
    page = client.get(reverse("desk:version", args=[report.lines[0].version_id]))
    assert len(page.context["review_calls"]) == len(model.asked("review-version"))
