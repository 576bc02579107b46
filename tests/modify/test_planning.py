from itertools import product

import pytest

from modify.change import ChangeError
from modify.plans.patch import classification, read_patch
from modify.plans.planner import NO_MODEL, EarlierTurn, plan_change
from tests.support.changes import GEMS, intent_plan, value_plan
from tests.support.model import ScriptedModel, refusal

DRAWING = "<svg width='8' height='8'><circle r='4'/></svg>"


@pytest.fixture(scope="module")
def model():
    with ScriptedModel({}) as scripted:
        yield scripted


@pytest.fixture
def plan(model):
    def make(reply, words="change it", **options):
        model.script["plan"] = reply
        return plan_change(words, GEMS, models=model.models(), **options)

    return make


def test_code_sets_mode_and_confirmation_whatever_the_model_claims(plan):
    table = [
        (value_plan("ROUND_MS", 5000), "deterministic"),
        (value_plan("LAYOUT.0", "#####", kind="level"), "deterministic"),
        (value_plan("gem", DRAWING, kind="asset"), "deterministic"),
        (intent_plan("behavior", "add a combo"), "regenerate-module"),
        (intent_plan("big-change", "a racing game"), None),
        ({"category": "unclear"}, None),
    ]
    for (reply, mode), risk in product(table, ["low", "medium", "high", "none", None]):
        answer = classification(plan(reply | {"riskLevel": risk, "mode": "magic", "needsConfirm": False}))
        assert (answer["category"], answer["mode"]) == (reply["category"], mode)
        assert answer["needsConfirm"] == (mode != "deterministic" or risk != "low")
        assert bool(answer["clarify"]) == (mode is None)


@pytest.mark.parametrize(("id", "value"), [("ROUND_MS", 60000), ("GEM_POINTS", 0), ("LAYOUT", ["#"])])
def test_a_large_step_needs_confirming_though_the_model_calls_it_low(plan, id, value):
    assert plan(value_plan(id, value)).needs_confirm


@pytest.mark.parametrize(
    ("reply", "asked"),
    [
        ("I would make it faster.", "No plan could be made"),
        (refusal(500, "down"), "No plan could be made"),
        (value_plan("HERO_SPEED", 5), "core.js has no constant HERO_SPEED"),
        (value_plan("ROUND_MS", 1), "must be from 2000 to 60000"),
        (value_plan("ROUND_MS", 4000), "already has that value"),
        (value_plan("ROUND_MS", 5000) | {"clarify": "Longer or {shorter}?"}, "Longer or {shorter}?"),
        (value_plan("ROUND_MS", 5000) | {"target": {"kind": "behavior"}}, "not clear"),
        (intent_plan("behavior", "x", files=["../run"]), "cannot be a file"),
    ],
)
def test_in_doubt_it_asks(plan, reply, asked):
    made = plan(reply)
    assert (made.change.category, made.needs_confirm) == ("unclear", True)
    assert asked in str(made.clarify)


@pytest.mark.parametrize(
    "reply",
    [
        value_plan("GEM_SIZE", 90, also=[{"id": "CAVE_COLOR", "value": "#0000ff"}, {"id": "GEM_POINTS", "value": 10}]),
        intent_plan(
            "behavior",
            "glow",
            files=["render.js"],
            also=[{"id": "GEM_SIZE", "value": 90}, {"id": "CAVE_COLOR", "value": "#0000ff"}],
        ),
    ],
)
def test_several_edits_survive_the_trip_through_the_backend(plan, reply):
    made = plan(reply)
    answer = classification(made)
    assert [edit.id for edit in made.change.edits] == ["GEM_SIZE", "CAVE_COLOR"]
    assert read_patch(answer["mode"], {"target": answer["target"], "payload": answer["payload"]}, GEMS) == made.change


def test_a_rewrite_may_write_the_logic_and_the_files_that_the_plan_names(plan):
    assert plan(intent_plan("behavior", "x")).change.writable == ["game-logic.js"]
    assert plan(intent_plan("behavior", "x", files=["bot.js"])).change.writable == [
        "bot.js",
        "game-logic.js",
        "play-spec.json",
    ]


def test_the_model_sees_the_game_and_the_earlier_turns(plan, model):
    first = EarlierTurn(words="bigger gems", plan=plan(value_plan("GEM_SIZE", 90)), result="not applied")
    plan(value_plan("GEM_SIZE", 95), "再大一点", earlier=[first])
    seen = model.requests[-1].text
    for part in (
        "// Gem size [40..100]",
        "function collect",
        '["gem"]',
        "bigger gems",
        "GEM_SIZE: 80 → 90",
        '"再大一点"',
    ):
        assert part in seen


def test_with_no_model_it_says_so():
    assert plan_change("faster", GEMS, models=None).clarify == NO_MODEL


@pytest.mark.parametrize(("words", "reason"), [(" \n", "Say what should change"), ("快" * 2001, "the limit is 2000")])
def test_empty_or_long_words_are_refused(words, reason):
    with pytest.raises(ChangeError, match=reason):
        plan_change(words, GEMS, models=None)


def test_the_limit_on_words_is_not_held_against_the_planner(plan):
    intent = " ".join(f"Pad {number} gives nitro." for number in range(200))

    assert plan(intent_plan("behavior", intent), "add nitro").change.intent == intent


def test_a_long_project_reaches_the_planner_whole():
    files = GEMS | {"render.js": GEMS["render.js"] + "// A line of padding.\n" * 5000 + "// The very end.\n"}
    with ScriptedModel({"plan": value_plan("ROUND_MS", 5000)}) as model:
        plan_change("longer", files, models=model.models())

    assert "The very end." in model.requests[0].text
