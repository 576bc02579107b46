"""A rewrite's rules, from the request to the proof."""

import pytest

from generation.asks import Ask
from generation.llm import Limits
from generation.runner.context import Context
from harness.project.files import RULES_FILE
from harness.verdict import Wins
from modify.change import Change, Edit, Evidence
from modify.graph import change_game
from modify.proving.rules import has_stopped_winning, rule_sentences
from modify.values.keeping import put_back, unplanned
from tests.support.changes import (
    COMBO_REPLY,
    COMBO_RULE,
    FIRST_GEM_RULE,
    GEMS,
    edits_reply,
    intent_plan,
    new_rules,
    picture_file,
    rules_file,
)
from tests.support.memory_store import MemoryStore
from tests.support.model import ScriptedModel

RULED = GEMS | {RULES_FILE: rules_file(FIRST_GEM_RULE)}
COMBO, FIRST_GEM = "The sixth gem is worth double", "A gem scores its points"
THROWS = '"[1] It throws"(game) { game.view.combo.length; }'
THROWS_ON_LOAD = '```js\nconst most = LIMIT;\nexport default { "[1] It throws"(game) { game.expect(most); } };\n```'


@pytest.fixture(scope="module")
def change(remembering_judge):
    def change(script, files=RULED, *, calls=24, unattended=False, **fields):
        fields = {"intent": "a combo", "writable": ["game-logic.js"], "asks": [Ask(says="a combo")], **fields}
        # As a job's input is stored.
        given = Change.model_validate(Change(category="behavior", **fields).model_dump(mode="json"))
        with ScriptedModel({"rewrite": COMBO_REPLY, **script}) as model:
            context = Context(model.models(limits=Limits(calls=calls)), remembering_judge, MemoryStore())
            return *change_game(files, given, context, parent_hash=None, unattended=unattended), model

    return change


def test_a_game_with_no_rules_gains_those_that_hold_and_evidence_reaches_both_models(change):
    false_alarm = '"Gems are red"(game) { game.expect(false, "no"); }'
    evidence = Evidence(text="At frame 90 the score was 60.", pictures=[picture_file()])

    state, outcome, model = change(
        {"rules": new_rules(COMBO_RULE, FIRST_GEM_RULE, false_alarm)}, GEMS, evidence=evidence
    )

    assert outcome.succeeded, outcome.message
    assert rule_sentences(state.build.files) == [COMBO, FIRST_GEM]
    assert (state.proof.status, state.proof.asks[0].proved_by) == ("proved", [COMBO])
    assert [(len(request.images), evidence.text in request.text) for request in model.requests] == [
        (2, True),
        (1, True),
    ]


def test_rules_that_hold_on_the_base_stop_the_change_before_any_rewrite(change):
    state, outcome, model = change({"rules": new_rules(FIRST_GEM_RULE.replace(FIRST_GEM, "Gems count"))})

    assert "nothing needs changing, or the request was misread" in str(outcome.message)
    assert [(rule.says, rule.before) for rule in state.proof.rules] == [("Gems count", "proved")]
    assert [request.prompt_id for request in model.requests] == ["rules", "rules"]


@pytest.mark.parametrize(
    ("rules", "calls", "status", "asked"),
    [
        ([new_rules(THROWS), new_rules(COMBO_RULE)], 24, "proved", 2),
        (new_rules(THROWS), 24, "not_checked", 2),
        ([THROWS_ON_LOAD, new_rules(COMBO_RULE)], 24, "proved", 2),
        (THROWS_ON_LOAD, 24, "not_checked", 2),
        ("No.", 24, "not_checked", 2),
        (new_rules(COMBO_RULE), 1, "not_checked", 0),
        (new_rules(COMBO_RULE), 2, "proved", 1),
    ],
)
def test_with_no_usable_rule_or_no_budget_the_change_is_made_and_not_checked(change, rules, calls, status, asked):
    state, outcome, model = change({"rules": rules}, calls=calls)

    assert outcome.succeeded, outcome.message
    assert (state.proof.status, len(model.asked("rules"))) == (status, asked)
    assert rule_sentences(state.build.files) == [FIRST_GEM, COMBO][: 1 + (status == "proved")]


def test_a_rule_that_the_new_version_never_reaches_fails_the_change(change):
    unreached = new_rules('"[1] A bomb goes off"(game) { game.need(game.view.bombs, "no bomb"); game.expect(true); }')

    state, outcome, model = change({"rules": unreached, "fix": COMBO_REPLY})

    assert (outcome.reason, state.proof.asks[0].status) == ("change_not_proven", "not_met")
    assert [request.prompt_id for request in model.requests] == ["rules", "rewrite", "rules", "fix"]


@pytest.mark.parametrize("unattended", [True, False])
def test_a_job_retires_a_rule_by_itself_only_if_no_creator_saw_a_plan(change, unattended):
    double = edits_reply("", "game-logic.js", ("    state.score += GEM_POINTS;", "    state.score += 2 * GEM_POINTS;"))
    rule = FIRST_GEM_RULE.replace(FIRST_GEM, "A gem scores double").replace("=== core", "=== 2 * core")
    plan = intent_plan("behavior", "x", asks=["gems score double"], retire=[1, 7])
    script = {"plan": plan, "rules": new_rules(rule), "rewrite": double, "fix": double}

    state, outcome, _ = change(script, asks=[], unattended=unattended, calls=3)

    assert outcome.succeeded == unattended
    assert state.proof.plain()["retired"] == [FIRST_GEM] * unattended
    assert state.proof.plain()["findings"] == [f"The rule “{FIRST_GEM}” does not hold: the score is 20"] * (
        not unattended
    )


@pytest.mark.parametrize(("seen", "status"), [(True, "seen"), (None, "not_checked"), (False, "not_met")])
def test_a_look_is_judged_on_before_and_after(change, seen, status):
    line = "  g.fillRect(0, 0, 540, 960);"
    moon = edits_reply("", "render.js", (line, f"{line}\n  g.fillStyle = 'white';\n  g.fillRect(400, 800, 60, 60);"))
    script = {"rewrite": moon, "player-change": {"looks": [{"ask": 1, "seen": seen}]}}

    state, outcome, model = change(script, asks=[Ask(says="a moon", kind="look")], writable=["render.js"], calls=2)

    assert (state.proof.status, outcome.succeeded) == (status, seen is not False)
    assert len(model.asked("player-change")[0].images) == 6


def test_a_rewrite_that_changes_no_picture_is_not_seen_whatever_a_model_would_say(change):
    same = edits_reply("", "game-logic.js", ("  let state;", "  var state;"))
    script = {"rewrite": same, "player-change": {"looks": [{"ask": 1, "seen": True}]}}

    state, _, _ = change(script, asks=[Ask(says="a moon", kind="look")])

    assert state.proof.status == "not_checked"


def test_only_values_that_the_plan_named_may_differ():
    core = (
        GEMS["core.js"]
        .replace("= 80", "= 50")
        .replace("= 4000", "= 5000")
        .replace("'.###.',", "'.###.', '#####',")
        .replace("won: 'Rich!'", "won: 'Yes', combo: 'Combo!'")
        .replace("export const OLD_SPEED = 5;", "")
    )
    after = GEMS | {"core.js": core, "assets.js": GEMS["assets.js"].replace("cyan", "red")}

    restored, names = put_back(GEMS, after, ["ROUND_MS"])

    assert names == ["GEM_SIZE", "LAYOUT", "TEXT.won", "gem"]
    assert "= 5000" in restored["core.js"] and "Combo!" in restored["core.js"]
    assert list(unplanned(GEMS, restored, ["ROUND_MS"])) == [Edit(id="OLD_SPEED", value=5)]


@pytest.mark.parametrize(("before", "after", "stopped"), [(15, 0, True), (3, 0, True), (15, 1, False), (1, 0, False)])
def test_a_bot_has_stopped_winning_if_it_won_by_more_than_luck(before, after, stopped):
    assert has_stopped_winning(Wins(played=15, won=before), Wins(played=15, won=after)) == stopped
