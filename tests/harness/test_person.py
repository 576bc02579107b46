"""What the host gives a person: devices, a sharp stage, pause, mute, and saves in a file and in a backend's page."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from harness.browser.chromium import find_browser
from harness.project.page import CANVAS, game_page
from tests.support.browser import FEW_FRAMES, expect_red
from tests.support.toy import toy

HOST_PAGE = re.search(r"```html\n(<iframe.*?)```", Path("docs/backend.md").read_text(), re.DOTALL)[1]
WATCHED = "<script>__GameBundle.boot({ watcher: { drawn: (given) => (view = given) } })</script>"
WIDE = "export const STAGE_WIDTH = 320, STAGE_HEIGHT = 180;"
PAD = """pad = { mapping: 'standard', axes: [0, 0], buttons: Array.from({ length: 16 }, () => ({ pressed: false })) };
    navigator.getGamepads = () => [pad];"""
PIXELS = """(points) => { const canvas = document.querySelector('canvas'), scale = canvas.width / 320;
    return points.map(([x, y]) => canvas.getContext('2d').getImageData(x * scale, y * scale, 1, 1).data[0]); }"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=["--disable-gpu"])


def test_a_phone_has_a_sharp_stage_fingers_typing_a_gamepad_and_pause(browser, judge):
    files = toy(
        core=WIDE,
        ends="false",
        init="g.textAlign = 'right';",
        fresh="Object.assign(s, { typed: '', turned: 0 });",
        play="""ctx.setTyping(true); s.score += pointer.pressed; s.fingers = input.pointers.length; s.x = pointer.x;
            s.typed = input.wasPressed('Backspace') ? s.typed.slice(0, -1) : s.typed + input.text;
            s.align = g.textAlign;
            s.composing = input.composing; s.turned += input.wheel; s.left = input.isDown('ArrowLeft');""",
        things="""g.setTransform(1, 0, 0, 1, 0, 0); g.save();
            g.fillStyle = g.shadowColor = '#f00'; g.shadowOffsetX = -40;
            g.fillRect(g.canvas.width - 20, 160, 20, 20); g.restore();""",
    )
    page = browser.new_page(viewport={"width": 390, "height": 700}, device_scale_factor=3, has_touch=True)
    page.set_content(f"<body>{CANVAS}<script>{PAD}view = {{}};{judge.build(files)}</script>{WATCHED}")
    devices, sees = page.context.new_cdp_session(page), page.wait_for_function
    sees("view.phase === 'ready'")
    page.evaluate("pad.buttons[0].pressed = true; pad.axes[0] = -1")
    sees("view.left")
    assert page.evaluate("[document.querySelector('canvas').width, view.align]") == [1170, "right"]
    assert page.evaluate(PIXELS, [[310, 170], [290, 170], [270, 170]]) == [255, 0x22, 255]

    def touch(kind, finger, x):
        devices.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"id": finger, "x": x, "y": 350}]})

    touch("touchStart", 0, 39)
    for taps in (1, 2, 3):
        sees(f"view.score === {taps} && view.fingers === 1 && view.x === 32")
        touch("touchStart", 1, 195)
        sees("view.fingers === 2 && view.x === 160")
        touch("touchEnd", 1, 195)
    touch("touchEnd", 0, 39)

    page.keyboard.type("a b")
    devices.send("Input.imeSetComposition", {"text": "ni hao", "selectionStart": 6, "selectionEnd": 6})
    sees("view.composing === 'ni hao' && view.typed === 'a b'")
    devices.send("Input.insertText", {"text": "你好吗呢"})
    sees("view.composing === '' && view.typed === 'a b你好吗呢'")
    page.keyboard.press("Backspace")
    sees("view.typed === 'a b你好吗'")
    page.evaluate("document.execCommand('delete')")  # As a phone's keyboard does, with no key.
    page.mouse.wheel(0, 200)
    sees("view.typed === 'a b你好' && view.turned !== 0")

    def is_running():
        return page.evaluate("new Promise((done, was = view.frame) => setTimeout(() => done(view.frame > was), 300))")

    page.get_by_role("button", name="Mute").tap()
    expect(page.get_by_role("button", name="Mute")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Pause").tap()
    assert not is_running()
    assert page.evaluate(PIXELS, [[310, 170]]) == [255]
    page.touchscreen.tap(195, 350)
    sees(f"view.frame > {page.evaluate('view.frame')}")
    page.keyboard.type("!")
    sees("view.typed === 'a b你好!'")
    page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert not is_running()
    assert page.evaluate("view.score") == 4  # No press of the host's buttons reached the game.
    page.close()


@pytest.fixture(scope="module")
def counter(judge):
    """A game that counts its loads in its save, and tells the count by the red of its stage."""
    init = "s.loads = ctx.storage.get('loads', 0) + 1; ctx.storage.set('loads', s.loads);"
    return judge.build(toy(core=WIDE, init=init, things="g.fillStyle = `rgb(${s.loads},0,0)`; g.fillRect(0, 0, 9, 9);"))


def test_a_downloaded_file_keeps_its_own_save_until_it_is_erased(browser, counter, tmp_path):
    page = browser.new_page(viewport={"width": 320, "height": 220})
    for name, game, loads in (("v1", "a", 1), ("v1", "a", 2), ("other", "b", 1), ("v2", "a", 3)):
        (tmp_path / f"{name}.html").write_text(game_page(counter, save_as=game))
        page.goto((tmp_path / f"{name}.html").as_uri())
        expect_red(page, loads)
    page.get_by_role("button", name="Pause").click()
    page.get_by_role("button", name="Erase saved progress").click()
    page.get_by_role("button", name="Press again").click()
    expect_red(page, 1)
    assert page.evaluate("({ ...localStorage })") == {f"ninegate:save:{game}": '{"loads":1}' for game in "ab"}
    page.close()


def test_the_documented_host_page_keeps_a_save_for_each_game_and_player(browser, counter, tmp_path):
    (tmp_path / "host.html").write_text(HOST_PAGE)
    page = browser.new_page()
    page.add_init_script(FEW_FRAMES)
    for game, player, loads in ((1, 1, 1), (1, 1, 2), (1, 2, 1), (2, 1, 1)):
        page.goto((tmp_path / "host.html").as_uri())
        page.evaluate("(given) => play(...given)", [counter, game, player])
        page.wait_for_function(f"""localStorage['save:{game}:{player}'] === '{{"loads":{loads}}}'""")

    # A page that answers late has lost nothing, and the game starts again from its save.
    (tmp_path / "host.html").write_text(HOST_PAGE.replace("game_load_save", "ignored"))
    page.reload()
    page.evaluate("() => { Storage.prototype.setItem = (key, save) => (window.kept = save); }")
    page.evaluate("(bundle) => play(bundle, 1, 1)", counter)
    expect_red(page, 1)
    assert page.evaluate("window.kept") is None
    page.evaluate("frame.contentWindow.postMessage({ type: 'game_saved', data: localStorage[saveKey] }, '*')")
    page.wait_for_function("""window.kept === '{"loads":3}'""")
    page.close()
