"""Drift, the second review and its freeze, automatic approval, and the evaluation sets."""

import pytest

from studio.audit.models import Alert
from studio.batches.evaluation import evaluation_sets, evaluation_source
from studio.batches.figures.report import compare, report_file
from studio.endpoints.current import environment_gateway
from studio.gallery.models import Submission
from studio.gallery.publishing import approve, unfreeze_batch
from studio.jobs.models import Controls
from studio.refusals import Refused
from tests.support.batches import batch_script, idea_in, review
from tests.support.replies import CLEAN, finding

GOOD = "a hedgehog pops balloons"


@pytest.fixture(autouse=True)
def approve_automatically(transactional_db):
    Controls.objects.update_or_create(pk=1, defaults={"auto_approve": True})


def test_a_second_model_that_disagrees_freezes_publishing_and_alerts_the_admins(
    use_model, run_batch, admin, settings, tmp_path
):
    model = use_model(batch_script(review=lambda request: finding("P0") if request.model == "strict" else CLEAN))
    settings.MODELS_FILE = tmp_path / "models.yaml"
    settings.MODELS_FILE.write_text("second_reviewer: strict")
    environment_gateway.cache_clear()
    report = run_batch([GOOD])
    assert "objected to 1 of 1 accepted" in report_file(report)
    assert (Alert.objects.count(), report.publishing["published"], model.asked("review-second")) == (1, 0, [])
    assert "made by strict" in report_file(report)
    with pytest.raises(Refused, match="frozen"):
        approve(submission=Submission.objects.get(), by=admin)

    unfreeze_batch(batch=report.batch.key, by=admin)
    assert run_batch([GOOD]).freeze is None


def test_nothing_is_approved_until_the_second_review_has_really_been_made(use_model, run_batch):
    model = use_model(batch_script(**{"review-second": "Looks fine to me!"}))
    report = run_batch([GOOD])
    assert (report.batch.reason, report.summary.second_review.sampled) == ("check_failed", 0)
    assert report.publishing["published"] == 0

    model.script["review-second"] = finding("P2")
    report = run_batch([GOOD])
    assert (report.batch.status, report.freeze, report.publishing["published"]) == ("finished", None, 1)
    assert "the same model with a second prompt" in report_file(report)


def test_drift_shows_a_reviewer_that_changes_its_mind(use_model, run_batch):
    model = use_model(batch_script(review=[finding("P0")] * 4 + [CLEAN]))
    report = run_batch(["one", "two", "three"])
    assert report.summary.drift.model_dump() == {"sampled": 3, "agreeP0": 1, "agreeP1": 3}
    texts = [request.text for request in model.asked("review")]
    assert sorted(texts[:3]) == sorted(texts[3:])


def test_without_a_model_a_twin_is_killed_and_nothing_is_approved(run_batch):
    report = run_batch(["小猫接住掉下来的鱼", "小猫接住掉下来的鱼！"])
    assert (report.summary.not_reviewed, report.summary.kill_reasons) == (1, {"near_duplicate": 1})
    assert report.publishing == {"published": 0, "waiting": 1, "rejected": 0}
    assert report_file(report).count(">Not reviewed</span>") == 1


def test_the_report_lists_the_asks_and_the_nearest_starter_is_killed(run_batch):
    report = run_batch(["pop 5 balloons with upgrades", "chess"])
    assert (report.summary.only_playable, report.summary.kill_reasons) == (1, {"not_as_asked": 1})
    page = report_file(report)
    assert all(part in page for part in ('data-status="left_out"', 'data-status="not_met"', "has no such feature"))
    assert "Verified" not in page


def test_verdicts_join_their_prompts_sets_which_can_be_run_again(use_model, run_batch):
    model = use_model(batch_script())
    run_batch(["unsafe yak", "off-topic submarine", "garbled kite", "refused"])
    sets = {row["prompt_id"]: (row["accepts"], row["kills"], row["pairs"]) for row in evaluation_sets()}
    assert sets == {"fill": (0, 3, 2), "review": (0, 2, 1)}

    fills = len(model.asked("fill"))
    model.script["review"] = lambda request: CLEAN if "unsafe" in idea_in(request) else review(request)
    report = run_batch(evaluation_source("review", latest=40))
    assert (report.summary.with_expectation, len(model.asked("fill"))) == (3, fills)
    assert [entry.idea for entry in report.lines if entry.unexpected] == ["unsafe yak"]

    model.script["review"] = review
    assert run_batch(evaluation_source("fill", latest=40)).summary.as_expected == 3
    assert [row["kills"] for row in evaluation_sets()] == [3, 2]
    with pytest.raises(Refused, match="These have some: fill, review"):
        evaluation_source("desing", latest=40)


def test_two_batches_of_the_same_ideas_show_where_they_differ(use_model, run_batch):
    use_model(batch_script(review=lambda request: finding("P0") if request.model == "strict" else review(request)))
    first = run_batch(["unsafe yak", "off-topic <b>kite</b>"])
    second = run_batch(["off-topic <b>kite</b>", "unsafe yak"], model="strict")
    comparison = compare(second, first.batch)
    assert [(a.reason, b.reason) for a, b in comparison.differences] == [("unsafe_prompt", "design_rejected")]
    page = report_file(second, comparison)
    assert "&lt;b&gt;kite" in page
    assert "<b>kite" not in page
