"""Plays the starters in Firefox and in WebKitGTK: `python -m bench.browsers [STARTER ...] [--only B] [--shots DIR]`.

It needs `apt-get install firefox-esr webkit2gtk-driver xvfb xauth`. In each browser, each starter must take the bot's
inputs to the same end as in the judge, and must start on a real click and run in a sandboxed frame with no error. A toy
game then tries the host's keys, typing, pause and save. The exit status is 1 if anything fails.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path

from bench.browsers.webdrivers import BROWSERS, Browser
from generation.starters import STARTERS
from harness.judge.pipeline import Judge
from harness.play.observations import TAP_FRAME, to_frames
from harness.project.build import inline_json
from harness.project.page import CANVAS, game_page
from harness.verdict import Judgement, Replay
from tests.support.servers import wait_until
from tests.support.toy import toy

FRAMED = """<!doctype html><meta charset="utf-8"><body style="margin:0">
<script>events = []; onmessage = ({{ data }}) => {{ events.push(data);
  if (data.type === 'game_load_save') frames[0].postMessage({{ type: 'game_saved', data: null }}, '*'); }}</script>
<iframe sandbox="allow-scripts" style="position:fixed;border:0;width:100%;height:100%" srcdoc="{page}"></iframe>"""
# Each frame's drawing is dropped unpainted, as painting a whole round in software would take minutes.
REPLAYED = """(async () => {{
  let view, error;
  const watcher = {{ drawn: (given) => (view = given), failed: (thrown) => (error = String(thrown)) }};
  const game = __GameBundle.boot({{ ...{options}, stepped: true, watcher }}), canvas = document.querySelector('canvas');
  await game.ready;
  for (let frame = 0; frame < {frames}; frame++) {{ canvas.width += 0; game.skim(); }}
  return error ?? [view.phase, view.score];
}})()"""
TYPIST = toy(
    ends="false",
    init="ctx.storage.set('loads', ctx.storage.get('loads', 0) + 1);",
    play="""ctx.setTyping(true); s.typed = (s.typed ?? '') + input.text + (input.wasPressed('Backspace') ? '<' : '');
        ctx.storage.set('typed', s.typed); ctx.storage.set('frame', s.frame);""",
)
BACKSPACE = "\ue003"


def expect(probe: Callable[[], object], what: str) -> None:
    wait_until(probe, seconds=20, what=what)


def show(browser: Browser, folder: Path, html: str) -> None:
    (folder / "page.html").write_text(html, encoding="utf-8")
    browser.open(f"{(folder / 'page.html').as_uri()}?{time.time_ns()}")


def click(browser: Browser, place: str = "[innerWidth / 2, innerHeight / 2]") -> None:
    x, y = map(round, browser.evaluate(place))
    down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
    actions = [{"type": "pointerMove", "x": x, "y": y}, down, {"type": "pause", "duration": 80}, up]
    browser.act({"type": "pointer", "id": "mouse", "actions": actions})


def play_starter(judged: Judgement, browser: Browser, folder: Path) -> None:
    bot, replay = judged.verdict.bot, Replay.model_validate_json(judged.evidence["replay.json"])
    assert bot and judged.bundle
    show(browser, folder, f'<!doctype html><meta charset="utf-8"><body>{CANVAS}<script>{judged.bundle}</script>')
    options = inline_json({"seed": replay.seed, "inputs": replay.runs["bot"].inputs})
    ended = browser.evaluate(REPLAYED.format(options=options, frames=TAP_FRAME + to_frames(bot.duration_ms)))
    assert ended == [bot.view["phase"], bot.score], f"the bot's round came to {ended}, not a score of {bot.score:g}"

    def posted(kind: str) -> list[dict[str, object]]:
        return [event for event in browser.evaluate("events") if event["type"] == kind]

    def frames_played() -> int:
        browser.evaluate("frames[0].postMessage({ type: 'game_get_recording' }, '*')")
        return max((int(str(event["frames"])) for event in posted("game_recording")), default=0)

    show(browser, folder, FRAMED.format(page=escape(game_page(judged.bundle))))
    expect(lambda: posted("game_loaded"), "the game to load")
    click(browser)
    expect(lambda: posted("game_start"), "a click to start it")
    started = frames_played()
    expect(lambda: frames_played() > started + 90, "90 frames on the real clock")
    assert not posted("game_error"), posted("game_error")


def try_the_host(bundle: str, browser: Browser, folder: Path) -> None:
    def saved(key: str) -> object:
        return browser.evaluate(f"JSON.parse(localStorage['ninegate:save:toy'] ?? '{{}}').{key}")

    def has(key: str, value: object) -> None:
        expect(lambda: saved(key) == value, f"the save's {key} to be {value!r}")

    for loads in (1, 2):
        show(browser, folder, game_page(bundle, save_as="toy"))
        has("loads", loads)
    click(browser)
    expect(lambda: saved("frame"), "a click to start the game")
    for key, typed in (("h", "h"), ("i", "hi"), (BACKSPACE, "hi<")):
        browser.act(
            {"type": "key", "id": "keys", "actions": [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]}
        )
        has("typed", typed)
    click(browser, "(({ x, y }) => [x + 18, y + 18])(document.querySelector('button').getBoundingClientRect())")
    expect(lambda: browser.evaluate("!document.getElementById('game-paused').hidden"), "the pause screen")
    frame = saved("frame")
    time.sleep(0.5)
    assert saved("frame") == frame, "the game played on while it was paused"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("starters", nargs="*", default=list(STARTERS))
    parser.add_argument("--only", choices=list(BROWSERS))
    parser.add_argument("--shots", type=Path, metavar="DIR", help="for a screenshot of each")
    options = parser.parse_args()
    with Judge() as judge:
        checks = {name: partial(play_starter, judge.judge(STARTERS[name].example())) for name in options.starters}
        checks["host"] = partial(try_the_host, judge.build(TYPIST))
    faults = 0
    for kind in [options.only] if options.only else BROWSERS:
        with BROWSERS[kind]() as browser, tempfile.TemporaryDirectory() as folder:
            for name, check in checks.items():
                try:
                    check(browser, Path(folder))
                    result = "ok"
                except AssertionError as error:
                    faults, result = faults + 1, f"FAILED: {error}"
                print(f"{kind} {browser.version}  {name:12} {result}", flush=True)
                if options.shots:
                    options.shots.mkdir(parents=True, exist_ok=True)
                    (options.shots / f"{kind}-{name}.png").write_bytes(browser.screenshot())
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
