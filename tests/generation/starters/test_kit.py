"""The kit, its reference and its looks."""

import re
from pathlib import Path
from typing import get_args

import pytest

from generation.prompts import FOLDER
from generation.replies.listing import show_files
from generation.starters import STARTERS
from generation.starters.kit import SOURCES, kit
from generation.starters.themes import Look
from generation.state import LoopState
from generation.steps.attempts import take_reply
from harness.project.files import KIT_FILE, read_project
from harness.project.scan import exported_names
from harness.verdict import Recording, Replay
from modify.change import Edit
from modify.values.constants import read_constants
from modify.values.readers import is_read
from tests.support.changes import GEMS
from tests.support.replies import files_reply
from tests.support.samples import samples_of

REFERENCE = (FOLDER / "parts" / "kit.md").read_text(encoding="utf-8")
SOURCE = kit()[KIT_FILE]
FAIR = read_project(Path(__file__).parent / "fair") | kit()
OPENING = Replay(seed=1, runs={"bot": Recording(frames=63, inputs=[[2, "press", 270, 480]])})
SUDDEN_END = """import { createRound } from "./kit.js";
export default function createGame(ctx) {
  const round = createRound(ctx);
  const nothing = () => {};
  const update = (dt) => round.update(dt, nothing, () => round.finish(RESULT));
  return { init() {}, update, render: (g) => round.draw(g, nothing), _forensicsView: () => round.view() };
}
"""


def test_the_reference_names_every_export_and_nothing_that_the_kit_lacks():
    spans = " ".join(re.findall(r"`([^`\n]+)`", REFERENCE))
    called = set(re.findall(r"(?<![\w.])(\w+)\(", spans))
    members = set(re.findall(r"\b(?:round|shop|scenes|ui|grid|camera|trail)\.(\w+)", spans))
    fields = set(re.findall(r"[{,] (\w+)(?=[,:]| })", spans)) | set(re.findall(r"`(\w+)[`:]", REFERENCE))
    own_words = {"Moves", "drawWorld", "scrollX", "worldHeight", "since"}

    assert called - {"step"} | {"COLORS", "TOP"} == exported_names(SOURCE)
    assert len(members) > 25
    assert [name for name in members if not re.search(rf"^ +(get )?{name}\b|[{{,] {name}[,:]", SOURCE, re.M)] == []
    assert [name for name in fields - own_words if not re.search(rf"\b{name}\b", SOURCE)] == []
    assert len(REFERENCE) < 5500


def test_the_reference_gives_the_arguments_of_drawing_calls_in_their_order():
    calls = re.findall(r"`(\w+)\((g, [\w, ]+)\)`", REFERENCE.replace("ctx.getImage(key)", "image"))

    assert len(calls) > 9
    for name, listed in calls:
        real = re.sub(r" = [^,]+", "", re.search(rf"^function {name}\((.*)\) {{$", SOURCE, re.M)[1])
        assert real.startswith(listed.replace("scrollX", "scroll")), name


@pytest.mark.parametrize(("width", "height"), [(540, 960), (960, 540), (600, 600), (1920, 800), (300, 900)])
def test_its_parts_work_on_any_stage_with_no_constants(judge, width, height):
    core = FAIR["core.js"].replace("WIDTH = 540", f"WIDTH = {width}").replace("HEIGHT = 960", f"HEIGHT = {height}")

    rules = judge.try_rules(FAIR | {"core.js": core})

    assert len(rules) == 7
    assert [(rule.says, rule.detail) for rule in rules if rule.status != "proved"] == []


def test_every_look_is_offered_and_paints_another_picture_of_the_same_play(judge):
    looks, starter = get_args(Look), STARTERS["catcher"]
    projects = [starter.project(starter.sample.model_copy(update={"look": look})) for look in looks]

    played = [samples_of(judge, judge.build(files), OPENING) for files in projects]

    assert {path.stem for path in (SOURCES / "looks").iterdir()} == set(looks)
    assert f"[{'|'.join(looks)}]" in REFERENCE
    for language in ("en", "zh"):
        files = starter.project(starter.config(title="x", language=language))
        assert tuple(read_constants(files)["LOOK"].choices) == looks
    for moment in zip(*played, strict=True):
        assert len({sample.picture for sample in moment}) == len(looks)
        assert all(sample.view == moment[0].view for sample in moment)


def end_screen(judge, result, core, source=SOURCE):
    files = GEMS | {"core.js": core, "game-logic.js": SUDDEN_END.replace("RESULT", result), KIT_FILE: source}
    last = samples_of(judge, judge.build(files), OPENING)[-1]
    assert last.view["phase"] == "gameover"
    return last.picture


def test_a_loss_shows_no_empty_stars_which_an_endless_game_could_never_fill(judge):
    with_lives = "export const LIVES = 3;"

    lost = end_screen(judge, "false", with_lives)

    assert lost == end_screen(judge, "false", "export const LIVES = 0;")
    assert lost != end_screen(judge, "false, { stars: 0 }", with_lives)


@pytest.mark.parametrize(("title", "is_thickened"), [("Snow Fox", True), ("雪夜灯狐", False)])
def test_chinese_headings_are_not_thickened_into_blots(judge, title, is_thickened):
    core = f'export const LOOK = "ink";\nexport const TITLE = "{title}";'
    thin = SOURCE.replace(', ["#1c1a18", 0.03]', "")

    pictures = {end_screen(judge, "false", core, source) for source in (SOURCE, thin)}

    assert len(pictures) == 1 + is_thickened


def test_a_constant_is_read_only_if_the_kit_or_the_game_reads_it():
    files = FAIR | {"core.js": FAIR["core.js"] + "export const SPARE = 1;\n"}

    assert is_read(files, Edit(id="LOOK", value="neon"))
    assert not is_read(files, Edit(id="SPARE", value=2))


def test_a_project_without_the_kit_gets_it_by_importing_it(judge):
    state = LoopState(files=dict(GEMS))
    render = 'import { heading } from "./kit.js";\n' + GEMS["render.js"].replace(
        "  if (state.phase", '  heading(g, "Fresh", 270, 900, 40);\n  if (state.phase'
    )

    take_reply(state, files_reply({"render.js": render}))
    verdict = judge.judge(state.files).verdict

    assert state.files == GEMS | {"render.js": render} | kit()
    assert verdict.passed, verdict.feedback
    assert "Fresh" in verdict.texts
    assert "### render.js" in show_files(state.files) and "### kit.js" not in show_files(state.files)
