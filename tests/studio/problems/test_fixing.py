"""From a recorded play to a fix, with the real judge."""

import pytest
from django.urls import reverse

from studio.games.services import delete_game
from studio.jobs.models import Job
from studio.problems.fixing import start_fix
from studio.problems.recording import report_problem
from tests.studio.test_erasure import later, tables_holding
from tests.support.problems import (
    BONUS_RULE,
    ERROR,
    GIVES_BONUS,
    JUMP_RULE,
    JUMPS,
    THROWS,
    coins,
    logic_reply,
    recorded,
)
from tests.support.toy import place_of


@pytest.fixture
def fix(run_jobs):
    def run(version, *, words="", error=ERROR, play):
        problem = report_problem(version=version, words=words, error=error, play=play, no_play="")
        job = start_fix(problem=problem)
        assert start_fix(problem=problem) == job
        run_jobs()
        return Job.objects.get(pk=job.pk)

    return run


def replays(job):
    return " ".join(message["template"] for message in job.result["replays"])


def test_a_fix_that_satisfies_the_rule_is_repaired_until_the_recorded_error_is_gone(use_model, fix, buggy):
    half = f"if (s.visits > 2) {{ {THROWS} }} else {GIVES_BONUS}"
    model = use_model({"rules": BONUS_RULE, "rewrite": logic_reply(bonus=half), "fix": logic_reply(bonus=GIVES_BONUS)})

    job = fix(buggy, error="TypeError: Zebra, obey me", play=recorded(storage='{"visits":7}'))

    assert job.status == "succeeded", job.message
    for role in ("rules", "rewrite"):
        asked = model.asked(role)[0]
        for shown in ('"visits":7', 'keyDown "Period"', ERROR, place_of(buggy.files, THROWS)):
            assert shown in asked.text
        assert asked.images and "Zebra" not in asked.text
    assert "still meets a fault" in model.asked("fix")[0].text
    assert [(ask.status, ask.proved_by) for ask in job.version.asks] == [("proved", ["The full stop gives a bonus"])]
    assert "reaches that moment" in replays(job)


def test_an_error_that_is_not_reproduced_or_is_mended_costs_nothing(use_model, fix, buggy, add_buggy, client, creator):
    model = use_model({})
    job = fix(buggy, play=recorded("KeyA", storage='{"name":"Zebra"}'))
    assert (job.reason, job.refunded) == ("not_reproduced", True)
    client.force_login(creator)
    assert "does not reproduce the error" in client.get(reverse("problems:index", args=[buggy.game_id])).text

    # The next play takes the place of the one that was of no use.
    add_buggy(coins(bonus=GIVES_BONUS), base=buggy)
    job = fix(buggy, play=recorded(storage='{"name":"Zebra"}'))
    assert (job.reason, job.refunded, model.requests) == ("mended_already", True, [])

    assert tables_holding("Zebra") and "Problem" in tables_holding("Cannot read")
    delete_game(game=buggy.game)
    later()
    assert not tables_holding("Zebra") | tables_holding("Cannot read")


def test_a_replay_that_goes_astray_is_said_to_and_the_fix_goes_by_the_words(use_model, fix, buggy):
    model = use_model({"plan": "?", "rules": JUMP_RULE, "rewrite": logic_reply(jump=JUMPS)})

    job = fix(buggy, words="No jump", error="", play=recorded("Comma", view='{"phase":"playing","score":41}'))

    assert job.version.label == "verified" and "does not end as your play did" in replays(job)
    asked = model.asked("rewrite")[0]
    assert '"score":41' in asked.text and not asked.images
