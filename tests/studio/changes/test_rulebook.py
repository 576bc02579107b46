"""A creator's own edits to the rules, and what a change or a hand edit does to them."""

from unittest.mock import Mock

import pytest
from django.urls import reverse

from generation.asks import Ask
from harness.project.files import RULES_FILE
from modify.change import Edit
from modify.steps import red
from studio.changes import services
from studio.changes.jobs import proof_of
from studio.changes.models import Turn
from studio.games.models import Build
from studio.games.services import NewVersion, add_version, upload_build
from studio.jobs.services import start_check
from tests.support.callers import error_of
from tests.support.changes import (
    COMBO_REPLY,
    COMBO_RULE,
    FIRST_GEM_RULE,
    GEMS,
    edits_reply,
    intent_plan,
    new_rules,
    rules_file,
)

FIRST_GEM, COMBO = "A gem scores its points", "The sixth gem is worth double"
NINE_GEMS = '"There are nine gems"(game) { game.expect(game.view.gems.length === 9, "there are not"); }'
POINTS_RULE = FIRST_GEM_RULE.replace("core.GEM_POINTS", "GEM_POINTS")
RULED = GEMS | {RULES_FILE: 'import { GEM_POINTS } from "./core.js";\n' + rules_file(POINTS_RULE, NINE_GEMS)}


@pytest.fixture(scope="module")
def ruled_judgement(remembering_judge):
    return remembering_judge.judge(RULED)


@pytest.fixture
def ruled(transactional_db, creator, ruled_judgement):
    asks = [Ask(says="10 points a gem", status="proved", rules=[FIRST_GEM], proved_by=[FIRST_GEM])]
    new = NewVersion(build=upload_build(files=RULED, judgement=ruled_judgement), origin="create", asks=asks)
    return add_version(owner=creator, game=None, base=None, words="gems", new=new)


def head_of(version):
    version.game.refresh_from_db()
    return version.game.head


def test_a_stored_game_gains_rules_and_a_creator_adds_and_retires_one(run_jobs, base, api, use_model, client, chat):
    def edit_rules(**rules):
        plan = api.post("/modify/plan", {"baseVersionId": head_of(base).pk, "rules": rules}).json()
        api.post("/modify", {"planId": plan["id"], "confirmed": True})
        run_jobs()
        return head_of(base)

    use_model({"rules": [new_rules(FIRST_GEM_RULE), new_rules(COMBO_RULE)]})
    assert "Write its rules" in client.get(reverse("web:game", args=[base.game_id])).text

    assert [rule.status for rule in edit_rules().verdict.rules] == ["proved"]
    added = edit_rules(add="the sixth gem counts twice")
    assert (added.label, added.words) == ("playable", "New rule: the sixth gem counts twice")
    assert added.files == GEMS | {RULES_FILE: added.files[RULES_FILE]}

    assert client.post(reverse("changes:rules", args=[added.pk]), {"retire": COMBO}).status_code == 204
    assert "This rule will be retired" in chat(added)
    client.post(reverse("changes:confirm", args=[Turn.objects.last().pk]), {"confirmed": "yes"})
    run_jobs()
    assert (head_of(base).label, [rule.says for rule in head_of(base).verdict.rules]) == ("verified", [FIRST_GEM])

    for rules, refusal in [({"retire": [COMBO]}, "has no rule"), ({}, "has rules already")]:
        response = api.post("/modify/plan", {"baseVersionId": head_of(base).pk, "rules": rules})
        assert refusal in error_of(response, 422)["message"]


def test_a_value_runs_the_rules_with_no_model(ruled, creator, run_jobs):
    def save(id, value):
        job = services.apply_edits_now(creator=creator, base=ruled, edits=[Edit(id=id, value=value)])
        run_jobs()
        job.refresh_from_db()
        return job

    assert "“There are nine gems” does not hold" in str(save("LAYOUT", ["#####"]).message)
    assert [ask.status for ask in save("GEM_POINTS", 20).version.asks] == ["not_checked"]


def test_a_plan_shows_what_it_retires_and_what_cannot_be_done(ruled, api, use_model, chat):
    asks = ["more gems", {"says": "play online", "cannot": "There is no network."}]
    model = use_model({"plan": intent_plan("behavior", "More gems", asks=asks, retire=["2"], constants=["LAYOUT"])})

    plan = api.post("/modify/plan", {"baseVersionId": ruled.pk, "words": "more gems, online"}).json()

    assert (plan["retire"], plan["constants"]) == (["There are nine gems"], ["LAYOUT"])
    assert [(ask["status"], ask["reason"]) for ask in plan["asks"]][1] == ("left_out", "There is no network.")
    assert all(said in chat(ruled) for said in ("There are nine gems</del>", "There is no network.", "LAYOUT"))
    assert '2. "There are nine gems"' in model.requests[0].text


def test_a_hand_edit_reports_the_rules_that_it_breaks_or_drops_and_its_fault_blocks_no_change(
    ruled, creator, run_jobs, chat
):
    logic = GEMS["game-logic.js"].replace("+= GEM_POINTS", "+= GEM_POINTS + 1")
    files = RULED | {"game-logic.js": logic, RULES_FILE: RULED[RULES_FILE].replace(f",{NINE_GEMS}", "")}
    start_check(owner=creator, files=files, base_version=ruled)
    run_jobs()

    edited = head_of(ruled)
    assert [(rule["says"], rule["after"]) for rule in edited.details["proof"]["rules"]] == [
        (FIRST_GEM, "broken"),
        ("There are nine gems", None),
    ]
    assert "dropped" in chat(edited)

    services.apply_edits_now(creator=creator, base=edited, edits=[Edit(id="GEM_SIZE", value=90)])
    run_jobs()

    assert (head_of(ruled).number, head_of(ruled).label) == (3, "playable")
    assert "The version before has this fault too" in chat(edited)


def test_a_gate_that_a_stored_game_fails_today_is_shown_and_blocks_no_change(creator, gems_judgement, run_jobs, chat):
    third_round = "function newRound(phase) {\n    if (++rounds > 3) throw new Error('worn out');"
    logic = GEMS["game-logic.js"].replace("let state;", "let state, rounds = 0;")
    files = GEMS | {"game-logic.js": logic.replace("function newRound(phase) {", third_round)}
    new = NewVersion(build=upload_build(files=files, judgement=gems_judgement), origin="create")
    stored = add_version(owner=creator, game=None, base=None, words="gems", new=new)

    services.apply_edits_now(creator=creator, base=stored, edits=[Edit(id="GEM_SIZE", value=90)])
    run_jobs()

    assert (head_of(stored).number, head_of(stored).label) == (2, "playable")
    assert "as it did in the version before" in chat(stored) and "no gate failed" not in chat(stored)


@pytest.mark.parametrize("is_older", [False, True])
def test_the_base_is_played_again_only_if_another_release_built_it(ruled, ask_for, monkeypatch, is_older):
    if is_older:
        Build.objects.update(verdict_json=ruled.build.verdict_json | {"checksum": "of another host"})
    monkeypatch.setattr(red, "judge_base", judge_base := Mock(wraps=red.judge_base))
    script = {"plan": intent_plan("behavior", "A combo"), "rules": new_rules(COMBO_RULE), "rewrite": COMBO_REPLY}

    job, model = ask_for(ruled, "add a combo", script)

    assert (proof_of(job).status, proof_of(job).still_proved, judge_base.call_count) == ("proved", 2, is_older)
    assert len(model.asked("rules")[0].images) == 1


TEN_POINTS = "(game) { game.tap(game.view.gems[0]); game.expect(game.view.score === 10); }"


@pytest.mark.parametrize(
    ("successor", "status"),
    [
        (f'"[2] A first gem is worth ten"{TEN_POINTS}', "proved"),
        (f'"A first gem is worth ten"{TEN_POINTS}', "not_checked"),
        ('"[2] A first gem is worth ten"(game) { game.expect(game.view.score % 10 === 0); }', "not_checked"),
    ],
    ids=["named", "not named", "holds on a frozen game"],
)
def test_an_earlier_ask_is_proved_by_the_rule_that_follows_its_retired_one(successor, status, ruled, ask_for):
    script = {"plan": intent_plan("behavior", "x", retire=[1]), "rewrite": COMBO_REPLY}
    job, model = ask_for(ruled, "combo", script | {"rules": new_rules(COMBO_RULE, successor)})

    assert '2. "10 points a gem"' in model.asked("rules")[0].text
    earlier, new = job.version.asks
    assert (earlier.status, earlier.proved_by) == (status, ["A first gem is worth ten"] * (status == "proved"))
    assert (new.status, new.proved_by) == ("proved", [COMBO])


def test_a_rule_that_stopped_a_change_is_retired_at_the_next_try_and_its_rest_is_kept(ruled, ask_for):
    double = edits_reply(
        "Done.", "game-logic.js", ("    state.score += GEM_POINTS;", "    state.score += 2 * GEM_POINTS;")
    )
    twice = FIRST_GEM_RULE.replace(FIRST_GEM, "[1] A gem scores twice").replace("core.GEM", "2 * core.GEM")
    rest = '"A tapped gem goes"(game) { game.tap(game.view.gems[0]); game.expect(game.view.gems.length === 8); }'
    script = {"rewrite": double, "fix": "It contradicts the old rule."}

    failed, model = ask_for(ruled, "double", script | {"plan": intent_plan("behavior", "x"), "rules": new_rules(twice)})
    assert failed.version is None and "game.view.score === GEM_POINTS" in model.asked("plan")[0].text
    assert "game.view.score === GEM_POINTS" not in model.asked("rules")[0].text

    plan = intent_plan("behavior", "x", retire=[1])
    job, model = ask_for(ruled, "double", script | {"plan": plan, "rules": new_rules(twice, rest)})
    assert f'"why": "The rule “{FIRST_GEM}” does not hold' in model.asked("plan")[0].text
    assert "game.view.score === GEM_POINTS" in model.asked("rules")[0].text
    assert {rule.says: rule.status for rule in job.version.verdict.rules} == dict.fromkeys(
        ["There are nine gems", "A gem scores twice", "A tapped gem goes"], "proved"
    )
