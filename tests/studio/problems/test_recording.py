"""What the studio keeps of a report, and of an error that a visitor sends."""

import json
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from studio.gallery.publishing import approve, request_publishing
from studio.jobs.models import Job
from studio.problems import recording
from studio.problems.models import Problem, Sending
from tests.support.problems import ERROR, coins, recorded


@pytest.fixture
def report(client, creator, buggy):
    client.force_login(creator)
    return lambda **fields: client.post(reverse("problems:report", args=[buggy.pk]), fields)


@pytest.fixture
def publish(creator, admin):
    """Gives a function by which a visitor sends an error of that version."""

    def published(version):
        approve(submission=request_publishing(version=version, by=creator), by=admin)
        url = reverse("problems:met_in_gallery", args=[version.listing.slug])

        def send(address="10.0.0.1", **fields):
            fields = {"version": version.pk, "error": ERROR, "play": recorded()} | fields
            assert Client().post(url, fields, REMOTE_ADDR=address).status_code == 204

        return send

    return published


def listed(client, version):
    return client.get(reverse("problems:index", args=[version.game_id])).text


def test_a_report_sent_twice_is_one_and_outlasts_a_fix_that_cannot_start(report, client, buggy):
    assert report(words=" ").text == "Say what is wrong."
    assert "the limit is 2000" in report(words="x" * 2001).text
    for _ in range(2):
        refusal = report(words="No <b>jump</b>", play=recorded("Comma"), fix="yes")
        assert "kept under Problems" in refusal.text and "needs a model" in refusal.text
    problem = Problem.objects.get()
    assert problem.play.replay_inputs == json.loads(recorded("Comma"))["inputs"] and not Job.objects.exists()
    assert "No &lt;b&gt;jump" in listed(client, buggy)

    client.post(reverse("problems:remove", args=[problem.pk]))
    assert "No problems on record" in listed(client, buggy)


def test_words_join_the_error_that_they_are_about_and_bring_their_play(report):
    report(error=ERROR, play=recorded(seed=1))
    report(error=ERROR, play=recorded(seed=2))
    assert Problem.objects.get().play.seed == 1
    report(error=ERROR, play=recorded(seed=3), words="It stopped")
    problem = Problem.objects.get()
    assert (problem.words, problem.by_creator, problem.play.seed) == ("It stopped", 2, 3)


@pytest.mark.parametrize(
    "play",
    [
        "{",
        "[" * 5000,
        recorded(frames=10**9),
        recorded(seed="x"),
        recorded(more=[[30, "reload"]]),
        recorded(more=[[30, "press", {}, 1]]),
    ],
)
def test_a_play_that_cannot_be_used_costs_a_report_only_its_play(report, client, play):
    assert report(words="It is wrong", play=play).status_code == 204
    problem = Problem.objects.get()
    assert (problem.words, problem.no_play) == ("It is wrong", "none")
    assert client.get(reverse("problems:watch", args=[problem.pk])).status_code == 404


def test_a_game_keeps_only_so_many_problems(report, monkeypatch):
    monkeypatch.setattr(recording, "MAX_PROBLEMS_A_GAME", 1)
    report(words="one")
    assert "Remove some first" in report(words="two").text and Problem.objects.count() == 1


def test_visitors_equal_errors_are_one_problem_that_the_creator_is_shown(publish, buggy, client, creator):
    send = publish(buggy)
    client.force_login(creator)
    assert "Visitors met an error" not in client.get(reverse("web:games")).text
    send(error="RangeError: no row 7\0", play=recorded(storage="x" * recording.MAX_VISITORS_PLAY_BYTES))
    assert Problem.objects.get().no_play == "too_long"
    send("10.0.0.2", error="RangeError: no row 12\0")
    send("10.0.0.3", version=buggy.pk + 1)

    problem = Problem.objects.get()
    assert (problem.by_visitors, problem.play.seed) == (2, 77)
    assert "Visitors met it 2 times" in listed(client, buggy)
    assert "Visitors met an error" in client.get(reverse("web:games")).text


def test_visitors_are_bounded_by_address_and_by_version(publish, buggy):
    send = publish(buggy)
    for at in range(recording.SENDINGS_PER_VISITOR + 2):
        send(error="e" * (at + 1))
    assert Problem.objects.count() == Sending.objects.count() == recording.SENDINGS_PER_VISITOR

    Sending.objects.update(created_at=timezone.now() - timedelta(minutes=61))
    for at in range(recording.MAX_VISITORS_ERRORS_A_VERSION):
        send(f"10.0.{at}.1", error="f" * (at + 1))
    assert Problem.objects.count() == Sending.objects.count() == recording.MAX_VISITORS_ERRORS_A_VERSION


def test_nothing_that_a_visitor_typed_is_kept(publish, add_buggy):
    send = publish(add_buggy(coins(jump="ctx.setTyping(true);")))
    send(error="TypeError: no Zebra", play=recorded(more=[[30, "text", "Zebra"]]))
    send(error="TypeError: Zebra again", play=recorded(storage='{"name":"Zebra"}'))
    send(error="TypeError: Zebra once more", play="")
    assert [(each.error, each.play_json, each.no_play) for each in Problem.objects.all()] == [
        ("TypeError", "", "typed")
    ]

    send(play=recorded(storage="{}"))
    assert Problem.objects.get(error=ERROR).play.frames == 61
