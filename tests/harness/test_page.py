"""The bundle in a person's browser, and the replay of the bot's round."""

import json

import pytest
from playwright.sync_api import expect, sync_playwright

from harness.browser.chromium import find_browser
from harness.project.page import CANVAS, game_page
from harness.verdict import Replay
from tests.support.samples import samples_of
from tests.support.toy import toy

EVENTS = "<script>events = []; onmessage = (event) => events.push(event.data)</script>"
FRAME = '<body style="margin:0"><iframe sandbox="allow-scripts" style="border:0;width:100vw;height:100vh"></iframe>'


@pytest.fixture
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser())


@pytest.fixture(scope="module")
def judged(judge):
    # The drawing takes random numbers too, so a replay that skipped a render would go astray.
    files = toy(frames=100, top="let noise = 0;", update="s.noise = noise; noise += ctx.random();")
    files["game-logic.js"] = files["game-logic.js"].replace("draw(g, s);", "draw(g, s); ctx.random();")
    files["rules.test.js"] = """export default { 'Waits <b>'(game) {
      game.wait(5000); game.expect(true); } };"""
    return judge.judge(files, seed=7)


def replay_of(judged):
    return Replay.model_validate_json(judged.evidence["replay.json"])


def framed(browser, html, **options):
    page = browser.new_page(**options)
    page.set_content(EVENTS + FRAME)
    page.eval_on_selector("iframe", "(frame, html) => { frame.srcdoc = html }", html)
    page.wait_for_function("events.length")
    return page


@pytest.mark.parametrize(("touch", "width", "height"), [(False, 1200, 480), (True, 270, 700)])
def test_a_person_plays_by_mouse_or_touch_on_any_screen(browser, judge, touch, width, height):
    files = toy(
        play="if (pointer.pressed && s.frame > 1) { s.score = pointer.x * 1000 + pointer.y; s.won = false; }",
        ends="s.score",
        render="g.fillText('</script><!--<script>', 9, 9);",
        update="ctx.getEngine().audio.play(s.frame % 2 ? 'tap' : [9, , 'x', 1e9]); ctx.getEngine().particles.burst();",
    )
    html = game_page(judge.build(files), title="</title><b>")
    page = framed(browser, html, viewport={"width": width, "height": height}, has_touch=touch)
    tap = page.touchscreen.tap if touch else page.mouse.click
    tap(width / 2, height / 2)
    page.wait_for_function("events.length === 2")
    page.frames[1].evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    tap(width / 2 + 50, height / 2 - 100)  # The stage is shown at half size.
    page.wait_for_function("events.length === 3")
    loaded, started, ended = page.evaluate("events")
    assert (loaded, started) == ({"type": "game_loaded"}, {"type": "game_start"})
    assert (ended["type"], ended["score"], ended["completed"]) == ("game_end", 370_280, False)
    assert ended["durationMs"] > 0


def test_a_keyboard_alone_starts_a_round_and_an_error_is_posted(browser, judge):
    page = framed(browser, game_page(judge.build(toy(update="if (input.wasPressed('KeyW')) throw new Error('w');"))))
    page.frames[1].evaluate("focus()")
    page.keyboard.press("Enter")
    page.wait_for_function("events.length === 2")
    page.keyboard.press("w")
    page.wait_for_function("events.length === 3")
    assert page.evaluate("events[2]") == {"type": "game_error", "message": "Error: w"}


def test_a_replay_on_the_real_clock_ends_in_the_view_of_the_stepped_run(browser, judged):
    page = browser.new_page()
    page.set_content(f"<body>{CANVAS}<script>{judged.bundle}</script>")
    view = page.evaluate(
        """(options) => new Promise((done) => __GameBundle.boot({ ...options, watcher: {
            drawn: (view) => view.phase === 'gameover' && done(JSON.stringify(view)) } }))""",
        {"seed": 7, "inputs": replay_of(judged).runs["bot"].inputs},
    )
    assert json.loads(view) == judged.verdict.bot.view
    assert judged.verdict.bot.score > 5


def test_touch_and_mouse_give_the_same_round(judge, judged):
    by_mouse, by_touch = (samples_of(judge, judged.bundle, replay_of(judged), run) for run in ("bot", "touch"))
    assert by_touch[3].view["score"] > 5
    assert by_touch[:4] == by_mouse[:4]


def test_the_viewer_jumps_to_a_frame_pauses_and_changes_speed(browser, judged, tmp_path):
    replay = replay_of(judged)
    (tmp_path / "replay.html").write_text(game_page(judged.bundle, replay=replay))
    page = browser.new_page()
    page.goto((tmp_path / "replay.html").as_uri() + "#run=bot&frame=40")
    last = replay.runs["bot"].frames
    expect(page.locator("#readout")).to_have_text(f"40 / {last}")
    at_40 = page.locator("canvas").screenshot()
    page.get_by_label("Speed").select_option("8")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#readout")).to_have_text(f"{last} / {last}")
    assert page.locator("canvas").screenshot() != at_40
    page.get_by_label("Frame").fill("40")
    assert page.locator("canvas").screenshot() == at_40
    page.get_by_label("Speed").select_option("0.25")
    page.get_by_label("Run").select_option("idle")
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.get_by_label("Run").select_option(label="the rule “Waits <b>”")
    assert 309 - 180 <= int(page.get_by_label("Frame").input_value()) < 200
