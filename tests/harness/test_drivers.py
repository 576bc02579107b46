"""Each game here can be scored in only by playing it the way that its driver is meant to."""

import json

import pytest

from tests.support.toy import toy

NEAR = "const near = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) < 12;"
LISTED = "{ ...s, coins: [s.coin] }"
# A tap while busy, or anywhere but on the coin, spoils the round.
TAPPED = """s.busy = s.frame % 50 > 35;
if (pointer.pressed && s.frame > 4) { if (near(pointer, s.coin) && !s.wasBusy) collect(); else s.spoilt = true; }
s.wasBusy = s.busy;"""
DRAGGED = """if (pointer.pressed && near(pointer, s.hero)) s.held = true;
if (pointer.released && s.held) {
  const to = Math.atan2(s.coin.y - s.hero.y, s.coin.x - s.hero.x);
  const goal = { x: s.hero.x + Math.cos(to) * SIGN * 100, y: s.hero.y + Math.sin(to) * SIGN * 100 };
  if (near(pointer, goal)) collect(); else s.spoilt = true;
  s.held = false;
}"""
DRAG = {"type": "drag-aiming", "fromPath": "hero", "targetPath": "coin"}
GAMES = {
    "tap-targets": ({"type": "tap-targets", "targetsPath": "coins"}, {"play": TAPPED, "view": LISTED}),
    "tap-pairs": (
        {"type": "tap-pairs", "cardsPath": "cards"},
        {
            "fresh": "s.cards = [...'abcdcbad'].map((key, i) => ({ x: 50 + i * 60, y: 200, key, matched: false }));",
            "play": """const card = pointer.pressed && s.cards.find((c) => near(c, pointer));
            if (card && s.open) {
              if (card !== s.open && card.key === s.open.key) { card.matched = s.open.matched = true; collect(); }
              else s.spoilt = true;
              s.open = null;
            } else if (card) s.open = card;""",
        },
    ),
    "paddle-intercept": (
        {"type": "paddle-intercept", "ballPath": "coin.x"},
        {"play": "if (pointer.down && pointer.y > 700 && Math.abs(pointer.x - s.coin.x) < 2) collect();"},
    ),
    "seek-x with a target that is often null": (
        {"type": "seek-x", "targetPath": "goal"},
        {"view": "{ ...s, goal: s.frame % 40 < 20 ? null : s.coin.x }"},
    ),
    "seek-x among hazards": (
        {"type": "seek-x", "hazardsPath": "rocks", "playerPath": "hero"},
        {
            "frames": 400,
            "fresh": "s.rocks = [];",
            "play": """if (pointer.down) s.hero.x += Math.max(-12, Math.min(12, pointer.x - s.hero.x));
            if (s.frame % 45 === 1) s.rocks.push({ x: s.hero.x, y: 200 });
            for (const rock of s.rocks) {
              rock.y += 10;
              if (rock.y === 800) { if (Math.abs(rock.x - s.hero.x) > 50) collect(); else s.spoilt = true; }
            }""",
        },
    ),
    "flap-to-gap": (
        {"type": "flap-to-gap", "playerPath": "hero.y", "gapPath": "gap"},
        {
            "fresh": "s.hero.y = 400;",
            "play": """s.gap = s.frame > 130 ? null : 420; s.hero.y += 2;
            if (pointer.pressed) { s.hero.y -= 40; collect(); }
            if (s.frame > 132 ? pointer.pressed : Math.abs(s.hero.y - 410) > 35) s.spoilt = true;""",
        },
    ),
    "key-cycle": (
        {"type": "key-cycle", "keys": ["KeyA", "ArrowLeft", "ShiftLeft"], "everyMs": 200},
        {
            "play": """const keys = ['KeyA', 'ArrowLeft', 'ShiftLeft'], held = keys.filter(input.isDown);
            if (held.length > 1) s.spoilt = true;
            s.held = held[0] === keys[s.score % 3] ? (s.held ?? 0) + 1 : 0;
            if (s.held === 6) collect();"""
        },
    ),
    "drag-aiming away": (DRAG, {"play": DRAGGED.replace("SIGN", "-1"), "frames": 200}),
    "drag-aiming towards": (DRAG | {"pull": False}, {"play": DRAGGED.replace("SIGN", "1"), "frames": 200}),
    "aim-fire with a key": (
        {"type": "aim-fire", "targetsPath": "coins", "fireKey": "KeyF"},
        {"play": "if (input.wasPressed('KeyF') && near(pointer, s.coin) && !pointer.down) collect();", "view": LISTED},
    ),
    "aim-fire with clicks": (
        {"type": "aim-fire", "targetsPath": "coins"},
        {
            "play": "if (pointer.pressed && near(s.hover ?? s.hero, s.coin)) collect(); s.hover = pointer;",
            "view": LISTED,
        },
    ),
}
CLEAN = [{"path": "score", "op": "gte", "value": 3}, {"path": "spoilt", "op": "eq", "value": None}]


def policy_game(bot, **parts):
    return toy(spec={"driver": {"type": "policy"}}, files={"bot.js": bot}, **parts)


def bot_inputs(judged):
    return json.loads(judged.evidence["replay.json"])["runs"]["bot"]["inputs"][2:]


@pytest.mark.parametrize("name", GAMES)
def test_a_driver_plays_its_kind_of_game(judge, name):
    driver, parts = GAMES[name]
    verdict = judge.judge(toy(spec={"driver": driver, "assertAfterPlay": CLEAN}, top=NEAR, **parts)).verdict
    assert verdict.passed, verdict.feedback


def test_fixed_inputs_arrive_at_their_times(judge):
    inputs = [{"atMs": 1000, "type": "key", "code": "Space"}, {"atMs": 500, "type": "tap", "x": 10, "y": 20}]
    play = "if (input.wasPressed('Space') || pointer.pressed) { collect(); (s.got ??= []).push([s.frame, pointer.y]); }"
    verdict = judge.judge(toy(spec={"driver": None, "inputs": inputs}, play=play)).verdict
    assert verdict.passed, verdict.feedback
    assert verdict.bot.view["got"] == [[30, 20], [60, 20]]


def test_a_driver_with_a_wrong_path_is_told_so(judge):
    verdict = judge.judge(toy(spec={"driver": {"type": "seek-x", "targetPath": "coins.x"}})).verdict
    assert "never acted" in verdict.feedback and "coins.x was null" in verdict.feedback


def test_a_policy_remembers_holds_keys_together_and_times_a_release(judge):
    bot = """export default function bot(view, memory) {
      view.score = 999;
      if (memory.done) return [];
      memory.done = true;
      return [{ type: 'keyDown', code: 'KeyA' }, { type: 'keyDown', code: 'KeyB' }, { type: 'press', x: 5, y: 6 },
        { type: 'wait', ms: 500 }, { type: 'release', x: 50, y: 60 }, { type: 'press' }, { type: 'release' }];
    }"""
    play = "if (pointer.released && input.isDown('KeyA') && input.isDown('KeyB')) collect();"
    judged = judge.judge(policy_game(bot, play=play))
    assert judged.verdict.passed, judged.verdict.feedback
    assert judged.verdict.bot.score == 2
    assert bot_inputs(judged)[:7] == [
        [9, "keyDown", "KeyA"],
        [9, "keyDown", "KeyB"],
        [9, "press", 5, 6],
        [39, "move", 50, 60],
        [39, "release", 50, 60],
        [40, "press", 50, 60],
        [41, "release", 50, 60],
    ]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return view.snake.head;", "at bot.js:2:"),
        ("return [{ type: 'move', x: view.nope, y: 1 }];", "move needs numbers"),
        ("return [{ type: 'keyDown', code: 'left' }];", "KeyboardEvent.code"),
        ("return 'left';", "list of steps"),
        ("for (;;);", "bot.js hung"),
    ],
)
def test_a_broken_policy_is_named(judge, body, words):
    verdict = judge.judge(policy_game(f"export default function bot(view) {{\n{body}\n}}")).verdict
    assert verdict.failed_gates == ["B"]
    assert words in verdict.feedback


def test_a_policy_shares_no_state_with_the_game(judge):
    bot = "import { SHARED } from './core.js';\nexport default () => { SHARED.win = Object.prototype.win = true; };"
    files = policy_game(
        bot,
        core="export const SHARED = {};",
        top="import { SHARED } from './core.js';",
        play="if (SHARED.win) collect();",
    )
    verdict = judge.judge(files).verdict
    assert {"G", "H"} <= set(verdict.failed_gates)
