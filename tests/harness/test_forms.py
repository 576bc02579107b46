"""Gate H for each form, and what the rest of the studio makes of it."""

import re

import pytest

from generation.asks import label_of
from generation.steps.runnable import why_not_runnable
from studio.web.display.failures import plain_failure
from tests.support.forms_of_play import endless, levels, open_toy, rounds_of_levels

A_RULE = "export default { 'Coins score'(game) { game.expect(game.bot((view) => view.score > 0)); } };"
FAILING = {
    "did not win level 2 of 3 in 3 s": levels(update="if (s.level === 2) s.coins = 0;"),
    "did not win level 3 of 3 in 3 s. The last": levels(ends="false"),
    "did not win level 2 of 3: 3 tries": rounds_of_levels(won="level !== 2"),
    "went on to level 3 before level 1": levels(update="if (s.level === 2) s.level = 3;"),
    "must start with level 1 and a levelCount": levels(view="{ ...s, levelCount: undefined }"),
    "can be lost": endless(ends="false"),
    "must last longer or score more": endless(ends="s.frame > 90", view="{ ...s, score: 0 }"),
    "starts with a score of": endless(top="let kept = 0;", fresh="s.score = kept;", update="kept = s.score;"),
    "input must change the view": open_toy(play="if (s.frame % 9 === 0) collect();"),
}


@pytest.mark.parametrize("files", [levels(), rounds_of_levels()], ids=["one round", "a round each"])
def test_the_bot_wins_every_level_in_turn(judge, files):
    verdict = judge.judge(files).verdict
    assert verdict.passed, verdict.feedback
    assert (verdict.form, verdict.levels.won, verdict.idle.ended, verdict.wins.won) == ("levels", 3, False, 10)
    assert len(set(verdict.levels.start_frames)) == 3
    assert [event.level for event in verdict.events if event.type == "game_level"][:3] == [1, 2, 3]
    assert why_not_runnable(verdict, must_win=True) == []


def test_an_endless_game_is_completed_by_losing_it(judge):
    verdict = judge.judge(endless(fresh="s.won = false;")).verdict
    assert verdict.passed, verdict.feedback
    assert verdict.bot.duration_ms > verdict.idle.duration_ms
    assert next(event for event in verdict.events if event.type == "game_end").completed
    assert why_not_runnable(verdict, must_win=True) == []


def test_an_open_game_need_not_end_and_only_a_rule_verifies_it(judge):
    judgement = judge.judge(open_toy(max_play_ms=150_000, files={"rules.test.js": A_RULE}))
    verdict = judgement.verdict
    assert verdict.passed, verdict.feedback
    assert (verdict.bot.ended, verdict.round_ms, "after-play.png" in judgement.evidence) == (False, 150_000, True)
    assert verdict.runs_left_out == 2  # Six of its eight further seeds fit in the time.
    assert why_not_runnable(verdict, must_win=True) == []
    assert (label_of(verdict, []), label_of(verdict.model_copy(update={"rules": []}), [])) == ("verified", "playable")


@pytest.mark.parametrize("said", FAILING)
def test_gate_h_says_what_a_form_lacks(judge, said):
    verdict = judge.judge(FAILING[said]).verdict
    assert verdict.gates["H"].status == "fail"
    assert said in verdict.gates["H"].detail
    level = re.search(r"win (level \d)", said)
    assert (level[1] if level else "A round") in str(plain_failure("H", verdict.gates["H"].message))
