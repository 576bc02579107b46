import pytest
from django.urls import reverse

from harness.messages import say
from studio.audit.models import Alert
from studio.desk import urls
from studio.gallery import publishing
from studio.gallery.models import Submission
from studio.games.services import delete_game
from tests.support.replies import CLEAN


@pytest.fixture
def waiting(make_version, creator, other_creator, client, admin):
    client.force_login(admin)
    rows = [(creator, "Cats", ""), (other_creator, "Dogs", "7"), (creator, "小猫", "7")]
    return [
        publishing.request_publishing(version=make_version(owner, title=title), by=owner, batch=batch)
        for owner, title, batch in rows
    ]


def decide(client, submission, query="", **data):
    return client.post(reverse("desk:decide", args=[submission.version_id]) + query, data, follow=True)


def test_every_page_and_action_is_for_admins_only(client, creator):
    paths = [reverse(f"desk:{url.name}", args=[1] * len(url.pattern.converters)) for url in urls.urlpatterns]

    assert all(client.get(path).url.startswith(reverse("web:sign_in")) for path in paths)
    client.force_login(creator)
    assert {send(path).status_code for path in paths for send in (client.get, client.post)} == {403}


def test_the_queue_can_be_filtered(waiting, client):
    def titles(**filters):
        return [submission.title for submission in client.get(reverse("desk:queue"), filters).context["page"]]

    assert titles() == ["Cats", "Dogs", "小猫"]
    decide(client, waiting[0], action="approve")

    assert titles() == titles(batch="7") == titles(content_review="not_reviewed") == ["Dogs", "小猫"]
    assert titles(status="approved") == ["Cats"]
    assert titles(status="all", q="creator") == ["小猫", "Cats"]
    assert titles(q="猫") == ["小猫"]
    assert titles(content_review="clean") == []

    delete_game(game=waiting[1].version.game)
    assert titles() == ["小猫"]


@pytest.mark.parametrize("name", ["queue", "jobs", "calls", "dashboard", "people", "audit"])
def test_a_page_survives_filters_that_make_no_sense(name, waiting, client):
    nonsense = dict.fromkeys(["q", "status", "batch", "kind", "gate", "model", "by", "days", "page"], "\0'x")

    assert client.get(reverse(f"desk:{name}"), nonsense).status_code == 200


def test_a_decision_leads_to_the_next_version_of_the_same_filter(waiting, client):
    response = decide(client, waiting[0], "?q=creator", action="approve")

    assert response.redirect_chain == [(f"{waiting[2].get_absolute_url()}?q=creator", 302)]


def test_a_rejection_needs_a_reason_which_the_creator_and_the_audit_log_show(waiting, client, creator):
    assert "Give a reason" in decide(client, waiting[0], action="reject", reason="  ").text
    assert Submission.objects.filter(status="waiting").count() == 3

    decide(client, waiting[0], action="reject", reason="The <cats> are {too} dark.")

    shown = "The &lt;cats&gt; are {too} dark."
    assert shown in client.get(reverse("desk:audit"), {"by": "admin"}).text
    assert "decided on already" in decide(client, waiting[0], action="reject", reason="Again.").text
    client.force_login(creator)
    assert shown in client.get(reverse("web:game", args=[waiting[0].version.game_id])).text


def test_a_version_can_be_reviewed_once_there_is_a_model(waiting, client, use_model, run_jobs):
    assert "No model is configured" in decide(client, waiting[0], action="review_again").text
    use_model({"review-version": CLEAN})

    decide(client, waiting[0], action="review_again")
    run_jobs()

    assert "Review passed" in client.get(waiting[0].get_absolute_url()).text


def test_a_freeze_shows_on_every_admin_page_until_it_is_dismissed(waiting, client):
    publishing.freeze_batch(batch="7", reason=say("The reviewers disagree."))
    people = reverse("desk:people")
    assert "The reviewers disagree." in client.get(people).text

    response = client.post(reverse("desk:dismiss", args=[Alert.objects.get().pk]), {"next": people}, follow=True)

    assert "The reviewers disagree." not in response.text
    assert "Its batch is frozen" in decide(client, waiting[1], action="approve").text
    client.post(reverse("desk:unfreeze"), {"batch": "7"})
    assert "is published" in decide(client, waiting[1], action="approve").text
