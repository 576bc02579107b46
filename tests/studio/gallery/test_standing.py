"""What a creator is told of their requests to publish, and taking them back."""

import pytest
from django.urls import reverse

from studio.api.keys import issue_key
from studio.gallery import publishing
from studio.refusals import Refused
from tests.support.callers import Caller
from tests.support.forms import OpenPage
from tests.support.replies import CLEAN, finding


@pytest.fixture
def version(client, creator, make_version):
    client.force_login(creator)
    return make_version(creator)


def ask(version):
    return publishing.request_publishing(version=version, by=version.game.owner)


def test_a_rejection_shows_until_a_later_version_is_published(client, version, make_version, creator, admin):
    game = reverse("web:game", args=[version.game_id])
    submission = ask(version)
    assert "In review" in client.get(reverse("web:games")).text
    publishing.reject(submission=submission, by=admin, reason="Too dark.")

    second = make_version(creator, base=version)

    assert "v1 Rejected" in client.get(reverse("web:games")).text
    assert "Version 1 was rejected: “Too dark.”" in client.get(game).text.partition("data-setback")[2]
    publishing.approve(submission=ask(second), by=admin)
    assert "Rejected" not in client.get(reverse("web:games")).text and "data-setback" not in client.get(game).text


def test_a_withdrawn_request_cannot_be_approved_and_asking_again_needs_no_second_review(
    client, version, admin, use_model, run_jobs
):
    model = use_model({"review-version": CLEAN})
    submission = ask(version)

    page = OpenPage(client, f"/games/{version.game_id}/").send(reverse("gallery:withdraw", args=[version.pk]))
    run_jobs()

    with pytest.raises(Refused, match="withdrawn by its creator"):
        publishing.approve(submission=submission, by=admin)
    page.send(reverse("gallery:publish", args=[version.pk]))
    run_jobs()
    submission.refresh_from_db()
    assert (submission.status, len(model.asked("review-version"))) == ("waiting", 1)


def test_unpublishing_stops_the_link_and_leaves_no_older_version_to_approve(client, version, make_version, admin):
    first, second = ask(version), ask(make_version(version.game.owner, base=version))
    publishing.approve(submission=second, by=admin)
    api = Caller(issue_key(owner=version.game.owner, label="mine")[1], "/api/v1")
    link = api.get(f"/versions/{second.version_id}/publish").json()["shareUrl"]

    answer = api.delete(f"/versions/{second.version_id}/publish").json()

    assert (answer["status"], answer["shareUrl"], client.get(link).status_code) == ("withdrawn", None, 404)
    with pytest.raises(Refused, match="withdrawn"):
        publishing.approve(submission=first, by=admin)


def test_withdrawing_is_no_way_round_an_unsafe_finding(version, creator, use_model, run_jobs):
    use_model({"review-version": finding("P0")})

    publishing.withdraw(submission=ask(version), by=creator)
    run_jobs()

    assert ask(version).status == "rejected"
