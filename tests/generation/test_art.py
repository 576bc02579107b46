"""A game's pictures, from a scripted image model to the played build."""

import threading

import pytest
from PIL import Image

from generation.art.cutout import NoFigure, as_sprite, cut_out
from generation.art.subjects import literal_addresses, subjects_of, with_pictures
from generation.create import create_game
from generation.llm import Limits, Models
from generation.report import make_report
from generation.runner.context import Context
from generation.state import Request
from harness.messages import HarnessError, say
from harness.verdict import SHOTS
from tests.support.drawings import artist, figure, opened, picture_reply, scenery
from tests.support.memory_store import MemoryStore
from tests.support.model import ScriptedModel, refusal
from tests.support.replies import GAME, SHIP, code_route, design_reply, finding, starter_route

WANTED = list(subjects_of(GAME, theme=""))


@pytest.fixture
def make(remembering_judge):
    def make(script, judge=remembering_judge, route="code", **options):
        with ScriptedModel(script) as model:
            models, store = Models(model.gateway(image_model="painter"), **options), MemoryStore()
            state, outcome = create_game(Request(idea="pop balloons", route=route), Context(models, judge, store))
        cautions = " ".join(map(str, make_report(state, outcome, models.calls).cautions))
        return state, cautions, model, store

    return make


@pytest.mark.parametrize("background", ["white", "#f0e8dc", "#102030", (0, 0, 0, 0)])
def test_a_figure_loses_its_background_and_keeps_the_white_of_its_eye(background):
    sprite = as_sprite(cut_out(figure(background=background)))

    assert sprite.getpixel((30, 30))[3] == 0 and sprite.getpixel((128, 128)) == (255, 255, 255, 255)
    assert sprite.getchannel("A").getbbox() == pytest.approx((12, 12, 244, 244), abs=3)


@pytest.mark.parametrize("picture", [scenery().convert("RGBA"), Image.new("RGBA", (64, 64), "white")])
def test_a_scene_or_a_blank_is_no_figure(picture):
    with pytest.raises(NoFigure):
        cut_out(picture)


def test_figures_are_drawn_and_tiles_uploads_and_odd_shapes_are_not():
    def svg(box):
        return f"\"data:image/svg+xml,<svg viewBox='0 0 {box}'><path d='M0 0h9v9'/></svg>\""

    assets = f"""export const BASE_URL = "";
export const IMAGE_FILES = {{
  hero: "🦊", bigBoss: {svg("64 64")}, paddle: {svg("96 16")}, wallTile: "🧱", unnamed: {svg("8 8")},
  photo: "data:image/png;base64,AAAA", skyDecor: "☁️", // 云
}};"""
    files = GAME | {"assets.js": assets}
    subjects = subjects_of(
        files, theme="woods", design="A 🦊 in a red scarf. The big boss is an owl.\nA paddle, a photo"
    )

    assert {key: (each.what, each.notes) for key, each in subjects.items() if each.shape == "sprite"} == {
        "hero": ("fox (the game's hero)", "A 🦊 in a red scarf"),
        "bigBoss": ("big boss", "The big boss is an owl."),
    }
    changed = with_pictures(files, {"hero": "one", "backdrop": "two"})
    assert literal_addresses(changed) == literal_addresses(files) | {"hero": "one", "backdrop": "two"}
    assert subjects["backdrop"].shape == "portrait"
    assert "backdrop" not in subjects_of(files | {"deck.js": "Object.keys(IMAGE_FILES)"}, theme="")


def test_the_pictures_are_drawn_while_the_rules_are_written_and_the_game_is_played_with_them(make):
    drawing, overlapped = threading.Event(), []

    def image(request):
        drawing.set()
        return artist(request)

    state, cautions, model, store = make(
        code_route(image=image, rules=lambda request: overlapped.append(drawing.wait(30)) or "I have none.")
    )

    assert state.outcome.succeeded and all(overlapped) and not cautions
    assert state.drawn == WANTED and "backdrop" in WANTED and len(model.asked("image")) == len(WANTED) > 1
    assert len({each.body["prompt"].partition("The game is about")[2] for each in model.asked("image")}) == 1
    assert opened(literal_addresses(state.build.files)[WANTED[0]]).getpixel((0, 0))[3] == 0
    assert [step.node for step in store.steps[-3:]] == ["decide", "draw", "decide"]
    shots = [store.read(build.step, SHOTS[1]) for build in (state.kept, state.build)]
    assert shots[0] != shots[1] and state.build.verdict.passed


@pytest.mark.parametrize("still_seen", [True, False])
def test_the_looks_are_judged_again_and_pictures_that_lose_one_are_taken_out(make, still_seen):
    opinions = [SHIP | {"looks": [{"ask": 1, "seen": seen}]} for seen in (True, still_seen)]
    design = f"Asks:\n1. [look] at night\n{design_reply()}"

    state, cautions, model, _ = make(code_route(image=artist, design=design, player_vision=opinions))

    first, second = model.asked("player_vision")
    assert first.images != second.images and [ask.status for ask in state.asks] == ["seen"]
    assert ("image/webp" in state.build.files["assets.js"], "at night" in cautions) == (still_seen, not still_seen)


def test_a_picture_that_fails_leaves_the_sets_art_and_the_report_says_so(make):
    state, cautions, _, _ = make(starter_route(image=picture_reply(scenery())), route="starter")

    assert state.outcome.succeeded and state.drawn == ["backdrop"]
    assert WANTED[0] in cautions and "no plain background" in cautions


def test_a_dead_image_model_or_a_failed_play_costs_no_game(make, remembering_judge):
    class FailsOnPictures:
        build, try_rules = staticmethod(remembering_judge.build), staticmethod(remembering_judge.try_rules)

        def judge(self, files, **options):
            if "image/webp" in files["assets.js"]:
                raise HarnessError(say("The browser died."))
            return remembering_judge.judge(files, **options)

    for image, words in ((refusal(402, "Pay up"), "no credit"), (artist, "The browser died")):
        state, cautions, _, _ = make(code_route(image=image), FailsOnPictures())
        assert state.outcome.succeeded and state.drawn == [] and words in cautions
        assert state.build.files["assets.js"] == GAME["assets.js"]


def test_pictures_take_no_call_that_the_game_needs_and_none_is_drawn_for_an_unsafe_idea(make):
    state, cautions, model, _ = make(code_route(image=artist), limits=Limits(calls=7))
    assert state.outcome.succeeded and len(state.panel) == 2 and "limit of 7" in cautions
    assert model.asked("image") == []

    assert make(code_route(image=artist, review=finding("P0")))[2].asked("image") == []
