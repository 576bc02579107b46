from dataclasses import replace

import pytest

from generation.create import check_request
from generation.state import Request
from harness.messages import ExplainedError
from tests.support.replies import fill_reply, starter_route


def test_a_model_picks_and_fills_a_starter_and_the_panel_stays_off(create):
    run = create(starter_route(), route="starter")

    assert run.path == ["fill", "review", "triage", "play_starter", "decide"]
    assert [request.prompt_id for request in run.model.requests] == ["fill", "review"]
    assert run.outcome.succeeded
    assert "Balloon Pop" in run.creation.judgement.verdict.texts


def test_with_no_model_the_game_is_not_reviewed_and_a_misfit_says_so(create):
    run = create(None, idea="chess")

    report = run.creation.report
    assert (report.decision, report.reviewed, run.creation.state.without_model) == ("accept", False, True)
    reasons = " ".join(map(str, report.reasons))
    assert "Not reviewed" in reasons and "only the nearest" in reasons


def test_a_named_starter_is_used_with_no_model_too(create):
    run = create(None, idea="a cat catches 5 falling fish", starter="clicker")

    assert (run.creation.state.design.starter, run.outcome.succeeded) == ("clicker", True)


def test_with_no_model_default_art_is_owned_up_to(create):
    [caution] = create(None, idea="pop 5 zeppelins, not crabs").creation.report.cautions

    assert str(caution).endswith("for their parts: 💎")


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (fill_reply(target=99), "target"),
        (fill_reply(starter="dodge"), "one of: clicker"),
        ("Sure!", "no complete JSON"),
    ],
)
def test_invalid_settings_are_reworked_with_their_errors(create, reply, error):
    run = create(starter_route(fill=[reply, fill_reply()]), starter="clicker")

    assert error in run.model.asked("fill")[1].text.split("Mend each of these")[1]
    assert (run.creation.report.decision, run.creation.report.round) == ("accept", 1)


class EditedEvents:
    """The real judgement, as if the host had posted other events."""

    def __init__(self, judge, edit):
        self.inner, self.edit = judge, edit

    def judge(self, files, **options):
        judgement = self.inner.judge(files, **options)
        events = [edited for event in judgement.verdict.events if (edited := self.edit(event))]
        return replace(judgement, verdict=judgement.verdict.model_copy(update={"events": events}))


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (lambda event: event.model_copy(update={"completed": False}), "bot lost"),
        (lambda event: event.model_copy(update={"duration_ms": 0}), "played to its end"),
        (lambda event: event.type != "game_loaded" and event, "loaded"),
        (
            lambda event: event.model_copy(update={"type": "game_error"}) if event.type == "game_start" else event,
            "error",
        ),
    ],
)
def test_a_starter_that_is_not_runnable_is_played_once_more_and_killed(create, remembering_judge, edit, said):
    run = create(starter_route(), route="starter", judge=EditedEvents(remembering_judge, edit))

    assert run.path.count("play_starter") == 2
    assert (run.outcome.reason, run.creation.report.runnable_ok) == ("not_runnable", False)
    assert said in str(run.outcome.message)
    assert "mid-play.png" in run.creation.judgement.evidence


@pytest.mark.parametrize(
    ("request_", "said"),
    [
        (Request(idea=" \n\u200b\u3000"), "empty"),
        (Request(idea="鱼" * 20_001), "limit is 20000"),
        (Request(idea="x", starter="chess"), "no starter chess"),
        (Request(idea="x", route="code"), "needs a model"),
    ],
)
def test_a_request_that_cannot_run_is_refused_by_name(request_, said):
    with pytest.raises(ExplainedError, match=said):
        check_request(request_, has_model=False)


def test_the_code_route_never_falls_back_to_a_starter(create):
    run = create(None, route="code")

    assert (run.outcome.reason, run.path, run.creation.files) == ("no_model", [], {})
