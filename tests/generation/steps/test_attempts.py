import json

import pytest

from generation.replies.listing import show_files
from generation.review.soft_check import soft_check
from generation.starters.examples import example
from generation.starters.kit import kit
from generation.state import LoopState
from generation.steps.attempts import take_reply
from tests.support.replies import GAME, SPEC, files_reply

PICTURE = "data:image/png;base64," + "QUJD" * 2000


def test_a_large_picture_is_a_placeholder_in_the_prompt_and_itself_afterwards():
    state = LoopState(files=GAME | {"assets.js": f"export const IMAGE_FILES = {{ cat: '{PICTURE}' }};\n"})
    shown = show_files({"assets.js": state.files["assets.js"]})

    take_reply(state, shown.replace("cat:", "tiger:").replace('"', "`"))

    assert len(shown) < 200
    assert state.files["assets.js"] == f"export const IMAGE_FILES = {{ tiger: '{PICTURE}' }};\n"


def test_an_invented_placeholder_is_refused():
    state = LoopState(files=kit() | GAME)

    invented = GAME["assets.js"].replace("= {", '= { cat: "data:placeholder,12",')

    attempt = take_reply(state, files_reply({"assets.js": invented}))

    assert state.files == kit() | GAME and "placeholder" in attempt.failure.feedback


def test_only_writable_files_change_and_a_repeated_file_keeps_its_bytes():
    old = kit() | GAME | {"render.js": "\ufeff" + GAME["render.js"].replace("\n", "\r\n")}
    state = LoopState(files=old, writable=["game-logic.js", "render.js"])
    written = {name: GAME[name] + "// New.\n" for name in ("core.js", "game-logic.js")}

    attempt = take_reply(state, files_reply(written | {"render.js": GAME["render.js"]}))

    assert state.files == old | {"game-logic.js": written["game-logic.js"]}
    assert attempt.refusals == ["core.js was not used: only game-logic.js, render.js may change."]


def test_a_new_game_gets_the_real_kit_if_it_imports_it_and_loses_files_that_nothing_does():
    state = LoopState(files={"play-spec.json": GAME["play-spec.json"]})
    extras = {"page.js": "export const page = window;", "main.js": "start();", "kit.js": "export const box = 1;"}

    attempt = take_reply(state, files_reply(GAME | extras))

    assert attempt.failure is None
    assert state.files == GAME | kit()


def test_a_mended_spec_is_taken_with_the_required_checks_added_again():
    state = LoopState(files=kit() | GAME)
    mended = {
        "driver": {"type": "tap-targets", "targetsPath": "balloons"},
        "visible": SPEC["visible"],
        "expectedEngineCallPrefixes": ["audio."],
    }

    attempt = take_reply(state, files_reply({"play-spec.json": json.dumps(mended)}))

    spec = json.loads(state.files["play-spec.json"])
    assert (attempt.refusals, spec["visible"], spec["expectBeatsIdle"]) == ([], [*SPEC["visible"], "balloons"], True)


@pytest.mark.parametrize("control", [{"path": "echo"}, {"path": "ghost.x"}])
@pytest.mark.parametrize("brought_in", [{}, {"expectBeatsIdle": False}])
def test_a_change_cannot_point_the_control_check_elsewhere(control, brought_in):
    spec = json.loads(example("catcher")["play-spec.json"]) | brought_in
    state = LoopState(files=kit() | GAME | {"play-spec.json": json.dumps(spec)}, writable=["play-spec.json"])

    attempt = take_reply(state, files_reply({"play-spec.json": json.dumps(spec | {"controlCheck": control})}))

    assert "controlCheck" in attempt.refusals[0] and attempt.changed == []


def test_the_soft_check_names_numbers_and_art_that_are_out_of_place():
    files = kit() | {
        "core.js": "export const SPEED = 240;\nexport const HELP = 'Catch 🐟';",
        "assets.js": "export const IMAGE_FILES = { a: 'data:image/png;base64,AA' };",
        "game-logic.js": "let half = size / 2;\nlet gravity = 980;",
        "render.js": "g.fillRect(12, 34, 56, 78);\nconst RADIUS = 25;\ng.fillText('🐱', 0, 0);",
    }

    assert soft_check(files) == [
        "Tunable numbers belong in core.js, as labelled constants: game-logic.js:2 (980), render.js:2 (25).",
        "Art belongs in IMAGE_FILES of assets.js: render.js:3.",
    ]
