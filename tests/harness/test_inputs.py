"""Fingers, text, the wheel, saves and physics, as bots, rules and replays have them."""

import pytest

from harness.project.validate import InvalidGame
from harness.verdict import Replay
from tests.support.samples import replayed
from tests.support.toy import toy

POLICY = {"driver": {"type": "policy"}}
# Each input leaves its mark in the view, so the judge's real events must give just what the recorded ones did.
TAKES_ALL = """ctx.setTyping(s.frame < 100);
    s.typed = ((s.typed ?? '') + input.text).slice(-40); s.turned = (s.turned ?? 0) + input.wheel;
    s.fingers = input.pointers; s.pointer = pointer;
    for (const { id, x, pressed } of input.pointers) if (pressed) s.trail = `${s.trail ?? ''} ${id}@${x}`.slice(-40);
    if (pointer.pressed) collect();"""
BOT = """export default (view) => [
  { type: 'press', x: 100, y: 100 }, { type: 'wait', frames: 5 },
  { type: 'press', x: 200, y: 300, finger: 4 }, { type: 'press', x: 400, y: 500, finger: 2 },
  { type: 'wait', frames: 5 },
  { type: 'move', x: 210, y: 310, finger: 4 }, { type: 'text', text: '你好 😀' }, { type: 'wheel', notches: -2 },
  { type: 'wait', frames: 15 }, { type: 'release', finger: 4 }, { type: 'release' }, { type: 'wait', frames: 7 },
  { type: 'release', finger: 2 }, { type: 'wait', frames: 9 }];"""
RULES = """export default {
  'Taps beside a resting finger count'(game) {
    game.press({ x: 50, y: 50 });
    for (let tap = 0; tap < 3; tap++) game.tap({ x: 300, y: 300 }, 1);
    game.expect(game.view.score === 4 && game.view.pointer.released && game.view.pointer.x === 300);
    game.wait();
    game.expect(game.view.pointer.x === 50 && game.view.pointer.down && game.view.fingers.length === 1);
  },
  'Text comes only while it is wanted'(game) {
    game.type('猫'); game.wheel(3); game.wait(1700); game.type('狗');
    game.expect(game.view.typed === '猫' && game.view.turned === 3, game.view.typed);
  },
  'A save starts empty and outlasts a reload'(game) {
    game.expect(game.view.had === null);
    [{ x: 1, y: 1 }, { x: 2, y: 2 }].forEach(game.tap);
    game.reload();
    game.expect(game.view.had.score === 2 && game.storage.best.score === 2);
  },
  'There is no eleventh finger'(game) { game.press({ x: 1, y: 1 }, 10); },
};"""
PILE = """import { World, Circle, Box, Settings } from 'planck';
function pile(random) {
  const world = new World({ x: 0, y: 10 });
  world.createBody({ position: { x: 5, y: 18 } }).createFixture(new Box(9, 1));
  const balls = Array.from({ length: 8 }, (_, at) => world.createDynamicBody({ x: 5 + random() / 9, y: 16 - at }));
  for (const ball of balls) ball.createFixture(new Circle(0.4), { density: 1, restitution: 0.3 });
  return { world, balls, threshold: Settings.velocityThreshold++ };
}
let physics;"""


def test_bots_rules_and_replays_have_every_input_and_a_save(judge):
    files = toy(
        spec=POLICY,
        files={"bot.js": BOT, "rules.test.js": RULES},
        fresh="s.had = ctx.storage.get('best');",
        collect="ctx.getEngine().audio.play('coin'); ctx.storage.set('best', { score: s.score });",
        play=TAKES_ALL,
    )
    judgement = judge.judge(files)
    verdict = judgement.verdict
    assert verdict.failed_gates == [], verdict.feedback
    assert [rule.status for rule in verdict.rules] == ["proved", "proved", "proved", "faulty"], verdict.feedback
    assert "finger must be a whole number from 0 to 9, not 10" in verdict.rules[3].detail
    view = verdict.bot.view
    assert (view["typed"], view["turned"], view["trail"][-18:]) == ("你好 😀" * 3, -8, " 0@100 1@200 2@400")

    replay = Replay.model_validate_json(judgement.evidence["replay.json"])
    replay.runs["idle"] = replay.runs["idle"].model_copy(update={"frames": 1, "storage": '{"best":"carried"}'})
    assert '"had":"carried"' in replayed(judge, judgement.bundle, replay, "idle").last_view


def test_a_save_holds_100_kb_of_utf_8_and_one_that_is_refused_changes_nothing(judge):
    init = """const { get, set } = ctx.storage;
        set('__proto__', '猫'.repeat(34_000)); set('list', [1]); get('list').push(2);
        try { set('list', 'x'.repeat(400)); } catch (error) { throw new Error(`${error.message}; ${get('list')}.`); }"""
    detail = judge.judge(toy(init=init)).verdict.gates["A"].detail
    assert 'ctx.storage holds 100 KB, and with "list" it would hold 101 KB; 1.' in detail


def test_a_game_that_cannot_open_its_own_save_fails(judge):
    files = toy(init="ctx.storage.get('seen')?.has(1);", update="ctx.storage.set('seen', new Set());")
    assert "has is not a function" in judge.judge(files).verdict.gates["B"].detail


def test_physics_is_bundled_only_when_used_and_repeats_in_a_fresh_page(judge):
    files = toy(
        top=PILE,
        fresh="physics = pile(ctx.random); s.threshold = physics.threshold;",
        update="physics.world.step(dt); s.balls = physics.balls.map((ball) => ({ ...ball.getPosition() }));",
    )
    judgement = judge.judge(files)
    assert judgement.verdict.passed, judgement.verdict.feedback
    assert all(unused.file in files for unused in judgement.verdict.never_ran)
    recorded = Replay.model_validate_json(judgement.evidence["replay.json"])
    for name, played in (("bot", judgement.verdict.bot), ("idle", judgement.verdict.idle)):
        end = 6 + round(played.duration_ms * 0.06)
        assert replayed(judge, judgement.bundle, recorded, name, [end]).samples[0].view == played.view
    assert "Planck.js" in judgement.bundle and "Planck" not in judge.build(toy(top="// planck"))
    with pytest.raises(InvalidGame, match="planck does not export Wold"):
        judge.build(toy(top="import { Wold } from 'planck';"))
