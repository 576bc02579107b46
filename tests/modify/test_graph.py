"""Changes carried out and played in the real browser."""

import json
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from generation.runner.context import Context
from generation.starters import STARTERS
from harness.judge.pipeline import Judge
from harness.project.files import source_hash
from harness.verdict import Recording, Replay
from modify.change import Change, Edit
from modify.graph import change_game
from modify.proving.effects import NOT_REACHED, measure_effects
from modify.values.edits import apply_edits
from tests.support.changes import COMBO_LOGIC, COMBO_REPLY, GEMS, picture_file
from tests.support.memory_store import MemoryStore
from tests.support.model import ScriptedModel
from tests.support.replies import files_reply


def run(judge, change, files=GEMS, models=None):
    store = MemoryStore()
    state, outcome = change_game(files, change, Context(models, judge, store), parent_hash=source_hash(files))
    return state, outcome, store


def values(kind="config", **given):
    return Change(category=kind, edits=[Edit(kind=kind, id=id, value=value) for id, value in given.items()])


def test_a_round_cut_from_30000_to_19000_lasts_19_seconds_in_the_evidence(judge):
    base = STARTERS["catcher"].example()

    state, outcome, store = run(judge, values(ROUND_MS=19000), base)

    assert outcome.succeeded, outcome.message
    assert state.build.files == base | {"core.js": base["core.js"].replace("ROUND_MS = 30000", "ROUND_MS = 19000")}
    evidence = json.loads(state.build.judgement(store).evidence["verdict.json"])
    assert evidence["roundMs"] == pytest.approx(19000, abs=100)
    assert [check.holds for check in state.proof.assertions.values()] == [True] * 3
    assert state.proof.effects[0].seen_in == "view"


def test_each_value_is_labelled_by_what_it_moved(judge):
    change = values(GEM_POINTS=20, CAVE_COLOR="#123456", JACKPOT_SCORE=9500, **{"TEXT.lost": "Oh no"})

    state, outcome, _ = run(judge, change)

    assert outcome.succeeded, outcome.message
    points, colour, jackpot, lost = state.proof.effects
    assert (points.moved[0].path, points.moved[0].new) == ("score", 2 * points.moved[0].old)
    assert (colour.seen_in, colour.run) == ("picture", "bot")
    assert jackpot.seen_in is None and "Not reached" in str(jackpot.message)
    assert (lost.seen_in, lost.run) == ("picture", "idle")


def test_base_url_can_point_at_an_allowed_server(tmp_path):
    (tmp_path / "gem.png").write_bytes(picture_file())
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}"
        with Judge(asset_origins=[origin]) as judge:
            state, outcome, _ = run(judge, values("asset", BASE_URL=f"{origin}/", gem="gem.png"))
        server.shutdown()
    assert outcome.succeeded, outcome.message
    assert state.proof.effects[1].seen_in == "picture"


def test_a_rewrite_is_repaired_and_writes_only_what_the_plan_named(judge):
    spec = json.loads(GEMS["play-spec.json"]) | {"assertAfterPlay": []}
    overreach = {
        "game-logic.js": "// Combos are on.\n" + GEMS["game-logic.js"],
        "core.js": GEMS["core.js"].replace("= 80", "= 90"),
        "play-spec.json": json.dumps(spec),
    }
    change = Change(category="behavior", intent="a combo", writable=["game-logic.js", "play-spec.json"])

    with ScriptedModel({"rewrite": files_reply(overreach), "fix": COMBO_REPLY}) as model:
        state, outcome, _ = run(judge, change, models=model.models())

    assert outcome.succeeded, outcome.message
    assert state.build.files == GEMS | {"game-logic.js": COMBO_LOGIC}
    [repair] = model.asked("fix")
    for told in ("a combo", "core.js was not used", "may not get weaker", "apart from comments and layout"):
        assert told in repair.text


def test_a_rewrite_that_never_builds_gives_up(judge):
    broken = files_reply({"game-logic.js": COMBO_LOGIC.replace("Math.floor", "Math.random")})
    with ScriptedModel({"*": broken}) as model:
        _, outcome, _ = run(
            judge, Change(category="behavior", intent="x", writable=["game-logic.js"]), models=model.models()
        )
    assert outcome.reason == "not_runnable" and "Math.random" in str(outcome.message)


BRIEF_DRAWING = """
  const sprite = new OffscreenCanvas(9, 9).getContext('2d'), unused = new OffscreenCanvas(9, 9).getContext('2d');
  const glow = g.createLinearGradient(0, 0, 9, 9);
  sprite.fillRect(0, 0, C.SPRITE, 9);
  unused.fillRect(0, 0, C.UNUSED, 9);
  glow.addColorStop(C.GLOW / 9, 'red');
  if (Math.round(state.elapsedMs) === 3350) {
    g.drawImage(sprite.canvas, 0, 0);
    g.fillStyle = glow;
    g.fill(new Path2D(`M0 0h${C.PATH}v9z`));
  }
  if (state.phase === 'gameover')"""


def test_a_value_that_is_drawn_for_one_late_frame_is_seen_and_one_that_never_reaches_the_stage_is_not(judge):
    names = ["SPRITE", "GLOW", "PATH", "UNUSED"]
    files = GEMS | {
        "core.js": GEMS["core.js"] + "".join(f"export const {name} = 1;\n" for name in names),
        "render.js": GEMS["render.js"].replace("  if (state.phase === 'gameover')", BRIEF_DRAWING),
    }
    replay = Replay(seed=1, runs={"bot": Recording(frames=300, inputs=[[2, "press", 9, 9], [4, "release", 9, 9]])})
    edits = [Edit(id=name, value=5) for name in names]

    effects = measure_effects(judge, files, edits, judge.build(apply_edits(files, edits)), replay)

    assert [(effect.seen_in, effect.frame) for effect in effects] == [("picture", 204)] * 3 + [(None, None)]
    assert effects[3].message == NOT_REACHED
