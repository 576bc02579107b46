import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.html import escape

from generation.prompts import prompt_version
from generation.state import Request
from studio.audit.models import AuditEntry
from studio.desk.tallies import totals
from studio.gallery.publishing import approve
from studio.jobs.models import Job
from studio.jobs.services import start_create
from tests.support.model import refusal
from tests.support.publishing import reviewed
from tests.support.replies import GAME, code_route, files_reply, finding, starter_route

IDEA = "pop <b>balloons</b>"
THROWS = GAME | {"game-logic.js": GAME["game-logic.js"].replace("function step(dt) {", "function step(dt) { oops();")}


@pytest.fixture
def desk(client, admin):
    client.force_login(admin)
    return client


@pytest.fixture
def create(creator, run_jobs):
    def run(route):
        job = start_create(owner=creator, request=Request(idea=IDEA, route=route))
        run_jobs()
        return Job.objects.get(pk=job.pk)

    return run


def test_an_admin_sees_why_a_repaired_game_was_accepted_and_can_run_it_again(use_model, create, desk, run_jobs):
    fix = files_reply({"game-logic.js": GAME["game-logic.js"]}, "Removed the <stray> call.")
    model = use_model(code_route(code=files_reply(THROWS), fix=fix, review=finding("P2", "The sky is bare.")))
    job = create("code")
    failed, passed = job.steps.filter(node="play")

    for url in (reverse("desk:job", args=[job.pk]), reverse("desk:version", args=[job.version_id])):
        response = desk.get(url)
        for text in (
            IDEA,
            "Removed the <stray> call.",
            "The sky is bare.",
            "Clear and lively.",
            "oops",
            "cost unknown",
        ):
            assert escape(text) in response.text
        assert IDEA not in response.text
        assert all(escape(row.call.request[-1]["content"]) in response.text for row in job.calls.all())
        assert reverse("web:step_replay", args=[job.pk, failed.number]) in response.text
    shot = reverse("web:step_evidence", args=[job.pk, passed.number, "mid-play.png"])
    assert shot in desk.get(reverse("desk:jobs"), {"gate": "B"}).text
    assert desk.get(shot).content.startswith(b"\x89PNG")

    diagram = response.context["trail"].diagram
    taken = {(arrow.source, arrow.target) for arrow in diagram.arrows if arrow.taken}
    assert {("start", "design"), ("play", "repair"), ("play", "panel"), ("decide", "end")} <= taken
    assert ("start", "fill") not in taken
    assert {box.name: box.visits for box in diagram.boxes}["play"] == 2

    desk.post(reverse("desk:rerun", args=[job.pk]), {"step": passed.number})
    run_jobs()
    assert job.reruns.get().status == "succeeded"
    assert (len(model.asked("code")), len(model.asked("fix"))) == (1, 1)
    rerun = desk.get(reverse("desk:version", args=[job.reruns.get().version_id])).context["trail"]
    shown = sorted(call.prompt_id for _, calls in rerun.steps for call in calls)
    assert shown == sorted(job.calls.values_list("prompt_id", flat=True)), "the steps that it kept show their calls"
    assert "Ran job" in json.dumps(AuditEntry.objects.get().action)

    gate = {row.name: row for row in totals("gate", since=None)}["B"]
    assert (gate.passed, gate.failed) == (2, 1), "the play that the rerun copied counts once"
    assert "67%" in desk.get(reverse("desk:dashboard")).text


def test_the_dashboard_leaves_infra_out_of_the_rate_and_shows_no_unknown_cost_as_zero(use_model, create, desk):
    model = use_model(starter_route())
    create("starter")
    model.script["review"] = finding("P0")
    killed = create("starter")
    model.script["review"] = refusal(401, "bad key")
    create("starter")

    response = desk.get(reverse("desk:dashboard"))

    [by_model] = response.context["models"]
    assert (by_model.pass_rate, by_model.undecided, by_model.calls) == (0.5, 1, 5)
    assert by_model.tokens == sum(job.tokens for job in Job.objects.all()) > 0
    assert [row.name for row in response.context["prompts"]] == [
        f"{prompt} v{prompt_version(prompt)}" for prompt in ("fill", "review")
    ]
    assert "unknown" in response.text and "$0" not in response.text
    assert "It is about dogs" in desk.get(reverse("desk:job", args=[killed.pk])).text
    assert len(desk.get(reverse("desk:jobs"), {"status": "infra"}).context["page"]) == 1
    [refused] = desk.get(reverse("desk:calls"), {"status": "failed"}).context["page"]
    assert escape(str(refused.call.error)) in desk.get(reverse("desk:call", args=[refused.pk])).text


@pytest.mark.parametrize("step", ["", "x", "0", "99"])
def test_a_rerun_from_a_step_that_is_not_there_starts_nothing(step, use_model, create, desk):
    use_model(starter_route(review=finding("P0")))
    job = create("starter")

    response = desk.post(reverse("desk:rerun", args=[job.pk]), {"step": step}, follow=True)

    assert [message.level_tag for message in response.context["messages"]] == ["error"]
    assert Job.objects.count() == 1


def test_no_list_asks_more_queries_for_more_rows(use_model, create, desk, make_version, make_user, admin):
    use_model(starter_route(review=finding("P0"), **{"review-version": finding("P2")}))
    names = ["desk:queue", "desk:jobs", "desk:calls", "desk:dashboard", "desk:people", "desk:audit", "gallery:index"]

    def add_rows(name):
        create("starter")
        owner = make_user(name)
        reviewed(version=make_version(owner), by=owner)
        approve(submission=reviewed(version=make_version(owner), by=owner), by=admin)

    def queries(name):
        with CaptureQueriesContext(connection) as captured:
            assert desk.get(reverse(name), {"status": "all"} if name == "desk:queue" else {}).status_code == 200
        return len(captured)

    add_rows("first")
    before = {name: queries(name) for name in names}
    add_rows("second")
    add_rows("third")

    assert {name: queries(name) for name in names} == before
