import json
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.starters.examples import EXAMPLES, example
from generation.steps.attempts import mend_spec
from generation.steps.read_design import read_design
from generation.steps.required_checks import weakenings, with_required_checks
from harness.project.spec import SpecError, check_spec, parse_spec

SCORE = {"path": "score", "op": "increased"}
FULL = {
    "driver": {"type": "paddle-intercept", "ballPath": "ball.x"},
    "assertAfterPlay": [SCORE, {"path": "bricks", "op": "lte", "value": 5}],
    "expectBeatsIdle": True,
    "controlCheck": {"path": "paddle.x"},
    "visible": ["ball", "paddle"],
    "exportState": ["ball.x"],
    "expectedEngineCallPrefixes": ["audio."],
}


@pytest.mark.parametrize(
    ("given", "visible"),
    [
        ({"driver": {"type": "tap-targets", "targetsPath": "moles"}}, ["moles"]),
        ({"driver": {"type": "tap-pairs", "cardsPath": "cards"}}, ["cards"]),
        ({"driver": {"type": "aim-fire", "targetsPath": "foes"}}, ["foes"]),
        ({"driver": {"type": "drag-aiming", "fromPath": "sling", "targetPath": "pig"}}, ["sling", "pig"]),
        ({"driver": {"type": "flap-to-gap", "playerPath": "bird.y", "gapPath": "gap.y"}}, ["bird"]),
        ({"driver": {"type": "seek-x", "hazardsPath": "rocks", "playerPath": "ship"}}, ["rocks", "ship"]),
        ({"driver": {"type": "seek-x", "targetPath": "safeX"}, "controlCheck": {"path": "car.x"}}, ["car"]),
        ({"driver": FULL["driver"], "controlCheck": {"path": "paddle.x"}}, ["ball", "paddle"]),
        ({"driver": {"type": "policy"}, "visible": ["head"]}, ["head"]),
    ],
)
def test_code_adds_the_required_checks_whatever_the_model_asks_for(given, visible):
    trivial = {"expectLatch": False, "assertAfterPlay": [{"path": "phase", "op": "changed"}]}

    spec = parse_spec(with_required_checks(check_spec(given | trivial)).to_json())

    assert (spec.expect_latch, spec.expect_beats_idle, spec.visible) == (True, True, visible)
    assert (spec.assert_after_play[0].path, spec.assert_after_play[0].op) == ("score", "increased")
    assert bool(spec.control_check) == (spec.driver.type in ("seek-x", "paddle-intercept"))


@pytest.mark.parametrize("form", ["levels", "endless", "open"])
def test_only_a_round_must_raise_its_score(form):
    spec = with_required_checks(check_spec({"form": form, "driver": {"type": "tap-targets", "targetsPath": "keys"}}))

    assert (spec.expect_beats_idle, spec.assert_after_play, spec.visible) == (False, [], ["keys"])


def test_a_change_may_choose_another_form_and_a_repair_may_not():
    files = {"play-spec.json": json.dumps(FULL)}
    endless = json.dumps(
        FULL | {"form": "endless", "expectBeatsIdle": False, "assertAfterPlay": FULL["assertAfterPlay"][1:]}
    )
    state = SimpleNamespace(files=files, base=files, build=None, attempts=[])

    assert parse_spec(mend_spec(state, endless)).form == "endless"
    state.attempts.append(SimpleNamespace(failure="gate H"))
    with pytest.raises(SpecError, match="the form is no longer round"):
        mend_spec(state, endless)
    state.files = {"play-spec.json": endless}
    assert parse_spec(mend_spec(state, json.dumps(FULL))).form == "endless"  # A form that is left out stays.


@pytest.mark.parametrize(
    ("given", "missing"),
    [
        ({}, "driver"),
        ({"driver": FULL["driver"]}, "controlCheck"),
        ({"driver": {"type": "policy"}}, "visible"),
        (FULL | {"controlCheck": {"path": "pointerX"}}, "x of a drawn thing"),
    ],
)
def test_what_code_cannot_derive_is_asked_of_the_designer(given, missing):
    with pytest.raises(SpecError, match=missing):
        with_required_checks(check_spec(given))


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_already_have_the_required_checks(name):
    spec = parse_spec(example(name)["play-spec.json"])

    assert weakenings(with_required_checks(spec), spec) == []


WEAKER = [
    {"form": "open"},
    {"expectLatch": False},
    {"expectBeatsIdle": False},
    {"controlCheck": None},
    {"controlCheck": {"path": "bat.x"}},
    {"controlCheck": {"path": "paddle.x", "withinMs": 3000}},
    {"visible": ["ball"]},
    {"visible": ["ball", "ball"]},
    {"visible": ["ball", "sun"]},
    {"exportState": ["phase"]},
    {"expectedEngineCallPrefixes": []},
    {"expectedEngineCallPrefixes": ["audio.", "camera."]},
    {"assertAfterPlay": [SCORE]},
    {"assertAfterPlay": [SCORE, {"path": "bricks", "op": "lte", "value": 50}]},
    {"assertAfterPlay": [SCORE, {"path": "lives", "op": "lte", "value": 5}]},
    {"assertAfterPlay": [{"path": "time", "op": "increased"}, FULL["assertAfterPlay"][1]]},
]
MENDS = [
    {"driver": {"type": "policy"}},
    {"visible": ["balls.0", "paddle"]},
    {"controlCheck": {"path": "paddle.x", "withinMs": 500}},
    {"expectedEngineCallPrefixes": ["audio.play"]},
    {"assertAfterPlay": [SCORE, {"path": "bricks", "op": "lte", "value": 0}]},
    {"maxPlayMs": 40000},
]


@given(mends=st.lists(st.sampled_from(MENDS)), weaker=st.none() | st.sampled_from(WEAKER))
def test_mends_are_allowed_and_never_hide_a_weakening(mends, weaker):
    new = dict(FULL)
    for change in [*mends, weaker or {}]:
        new |= change

    view = {"score": 1, "bricks": 9, "paddle": {"x": 1, "y": 2}}
    assert bool(weakenings(check_spec(FULL), check_spec(new), view)) == bool(weaker)


@pytest.mark.parametrize(
    ("view", "allowed"), [({"left": 9}, True), ({"bricks": [1]}, True), ({"bricks": 9}, False), (None, False)]
)
def test_an_assertion_moves_only_off_a_path_that_could_never_satisfy_it(view, allowed):
    moved = FULL | {"assertAfterPlay": [SCORE, {"path": "bricks.length", "op": "lte", "value": 5}]}

    assert (weakenings(check_spec(FULL), check_spec(moved), view) == []) is allowed


SLOPPY = "{driver: {'type': 'paddle-intercept', 'ballPath': 'ball.y'}, \"controlCheck\": {\"path\": \"bat.x\"},}"


@pytest.mark.parametrize(
    "ending",
    [
        f"```gatespec\n{SLOPPY}\n```",
        f"## gatespec\n```json\n{SLOPPY}\n```\nHave fun!",
        f"gatespec:\n{SLOPPY}",
        f'```json\n{{"gatespec": {json.dumps(FULL)}}}\n```',
    ],
)
def test_a_design_is_read_as_cheap_models_write_it(ending):
    sketch = '```json\n{"ball": {"x": 1}}\n```\n' if "```" in ending else ""

    design = read_design(f"**Title:** 熊猫弹球\n- 主题：熊猫打砖块\n{sketch}Bot: follows the ball.\n{ending}", "idea")

    assert (design.title, design.theme, design.starter) == ("熊猫弹球", "熊猫打砖块", "breakout")
    assert (design.spec.driver.ball_path, design.spec.expect_latch) == ("ball.x", True)
    assert design.text.endswith("follows the ball.")
