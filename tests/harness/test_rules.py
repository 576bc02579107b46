"""rules.test.js, and the further play that every verdict has."""

import json

import pytest

from harness.project.validate import InvalidGame, validate
from harness.verdict import Replay
from tests.support.samples import replayed
from tests.support.toy import place_of, toy

BUTTON = """g.save(); g.translate(300, 100); g.rotate(Math.PI / 2); g.scale(2, 2); g.font = '20px sans-serif';
g.textAlign = 'left'; g.textBaseline = 'top'; g.strokeText('Buy it', 10, 0); g.fillText('Buy it', 10, 0);
g.restore(); g.textAlign = 'center'; g.textBaseline = 'middle'; g.fillText(`Score ${s.score}`, 270, 30);"""
API = """import { ROUND_FRAMES } from './core.js';
const same = (game, got, wanted) => game.expect(JSON.stringify(got) === JSON.stringify(wanted), JSON.stringify(got));
const frames = (game, act) => { const before = game.view.frame; act(); return game.view.frame - before; };
const p = { x: 500, y: 800 };
let litter = 0;
export default {
  'Each action takes its frames'(game) {
    const acts = [() => game.wait(0), () => game.wait(100), () => game.press(p), () => game.move(p),
      () => game.tap(p), () => game.tap(p), () => game.keyDown('KeyA'), () => game.keyUp('KeyA'),
      () => game.release(), () => game.drag(p, { x: 400, y: 800 }, 100)];
    same(game, acts.map((act) => frames(game, act)), [1, 6, 1, 1, 4, 3, 1, 1, 1, 8]);
    same(game, [game.view.hero.x, game.ms, litter++], [400, 600, 0]);
  },
  'A view is a copy that later frames leave alone'(game) {
    const first = game.view, copy = structuredClone(first);
    game.tap(p);
    same(game, [first, litter++], [copy, 0]);
    game.view.hero.x = -1;
    game.wait(0);
    same(game, game.view.hero.x, 500);
  },
  'The bot stops at once, and at the end, but until goes past it'(game) {
    same(game, [game.bot((view) => view.score === 2), game.view.score], [true, 2]);
    same(game, [game.bot(() => false), game.view.frame], [false, ROUND_FRAMES]);
    const before = game.ms;
    same(game, [game.until(() => false, 500), game.ms - before], [false, 500]);
    same(game, game.until((view) => view.phase === 'playing', 500, () => game.tap(p)), true);
  },
  'Texts are found where they are seen'(game) {
    const { x, y } = game.find('Buy');
    same(game, [game.texts, game.find('Sell'), game.find('Score').x], [['Buy it', 'Score 0'], null, 270]);
    game.expect(x > 260 && x < 295 && y > 160 && y < 185, `${x}, ${y}`);
  },
  'Calls have their times, and a reload begins anew'(game) {
    game.bot((view) => view.score === 1);
    same(game, game.calls, [{ name: 'audio.play', value: 'coin', ms: game.ms }]);
    game.reload();
    same(game, [game.view.phase, game.view.score, game.view.frame], ['playing', 0, 2]);
  },
};"""
MIXED = """export default {
  'Broken on one seed'(game) {
    game.bot((view) => view.score === 1);
    try { game.expect(game.view.lucky !== 2, `lucky was ${game.view.lucky}`); } catch {}
    game.expect(true);
  },
  'Proved on one seed'(game) { game.need(game.view.lucky !== 1); game.expect(game.view.lucky === 3 || null.x); },
  'Throws'(game) { game.expect(true); game.view.nope.x; },
  'Hangs'(game) { game.need(game.view.lucky === 1); for (;;); },
  'Plays for ever'(game) { game.need(game.view.lucky === 1); for (;;) game.wait(1e9); },
  'Calls itself'(game) { const again = () => { game.wait(0); again(); }; game.need(game.view.lucky === 1); again(); },
  async 'Is async'(game) { game.expect(true); },
  'Gives no point'(game) { game.tap(game.find('nothing')); },
  'Needs too much'(game) { game.expect(true); game.need(false, 'no dragon came'); },
  'Expects nothing'(game) { game.wait(50); },
};"""
TAB = "export default { R(game) { game.keyDown('Tab'); } };"
SCORING = "export default { 'Coins score'(game) { game.expect(game.bot((view) => view.score > 0), 'no score'); } };"


def ruled(rules, **parts):
    return toy(**parts) | {"rules.test.js": rules}


def first_random(seed):
    """The host's generator, so that a toy can tell which seed it is played on."""
    state = (seed * 0x2C1B3C6D + 0x9E3779B9) % 2**32
    bits = (state ^ state >> 16) * 0x85EBCA6B % 2**32
    bits = (bits ^ bits >> 13) * 0xC2B2AE35 % 2**32
    return (bits ^ bits >> 16) / 2**32


def seeded(**parts):
    """`seed` is the run's."""
    firsts = [first_random(seed) for seed in range(11)]
    return {"top": "let seed;", "init": f"seed = {firsts}.indexOf(ctx.random());", **parts}


def test_a_rule_acts_and_sees_as_the_contract_says(judge):
    order = []
    top = "import { spare } from './kit.js'; function unusedBoss() { return spare(); }"
    files = ruled(API, render=BUTTON, top=top, update="if (s.boss) unusedBoss();")
    files["kit.js"] = "export function spare() { return 1; }"
    judged = judge.judge(files, on_gate=lambda letter, gate: order.append(letter), on_rule=order.append)
    verdict = judged.verdict
    assert verdict.passed, verdict.feedback
    assert [rule.status for rule in verdict.rules] == ["proved"] * 5
    assert order[0] == "A" and order.index("B") > max(order.index(rule) for rule in verdict.rules)
    assert len(order) == 9 + 5
    assert "Each action" not in judged.bundle
    assert verdict.wins.played == 10 and verdict.played_ms > 30 * verdict.round_ms
    assert [f"{each.file}:{each.line}:" for each in verdict.never_ran] == [place_of(files, "function unusedBoss")]
    replay = Replay.model_validate_json(judged.evidence["replay.json"])
    assert json.loads(replayed(judge, judged.bundle, replay, verdict.rules[4].run).last_view)["frame"] == 2


def test_each_rule_gets_its_status_whatever_the_others_do(judge):
    files = ruled(MIXED, **seeded(view="{ ...s, lucky: seed }"))
    judged = judge.judge(files)
    verdict, (broken, _, throws, hangs, *_, unmet, _) = judged.verdict, judged.verdict.rules
    assert [rule.status for rule in verdict.rules] == ["broken", "proved", *["faulty"] * 6, "unreached", "unreached"]
    assert (verdict.passed, verdict.failed_gates) == (False, [])
    shown = json.loads(judged.evidence["verdict.json"])["rules"][0]
    assert shown.items() >= {"says": "Broken on one seed", "detail": "lucky was 2", "seed": 2, "frame": 10}.items()
    for words in ("Broken on one seed", "lucky was 2", "seed 2", "frame 9 press", '"score":1', "later"):
        assert words in broken.feedback
    assert place_of(files, "nope.x") in throws.feedback
    assert "hung" in hangs.detail and unmet.detail == "no dragon came"
    assert "no dragon" not in verdict.feedback and broken.feedback in verdict.feedback
    recording = Replay.model_validate_json(judged.evidence["replay.json"]).runs[broken.run]
    assert (recording.seed, recording.says, recording.moment) == (2, broken.says, 10)


def test_rules_can_be_tried_alone_and_on_a_frozen_game(judge):
    assert [rule.status for rule in judge.try_rules(ruled(SCORING))] == ["proved"]
    assert [rule.status for rule in judge.try_rules(ruled(SCORING), frozen=True)] == ["broken"]
    [whole] = judge.try_rules(ruled("export default [];"))
    assert (whole.says, whole.status) == ("rules.test.js", "faulty")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (ruled("import './render.js'; export default {};"), "may import core.js"),
        (toy(top="import './rules.test.js';") | {"rules.test.js": SCORING}, "may not import rules"),
        (ruled("export default { 'A b'() {}, \"A b\": () => {} };"), "same sentence"),
    ],
)
def test_a_rules_file_stands_apart(files, words):
    with pytest.raises(InvalidGame, match=words):
        validate(files)


@pytest.mark.parametrize(
    ("files", "run"),
    [
        (toy(update="if (rounds === 5 && s.score > 9) null.x;"), "rounds"),
        (toy(**seeded(update="if (seed === 10 && s.score > 20) null.x;")), "bot-10"),
        (toy(**seeded(update="if (seed === 10 && pointer.y < 5) null.x;")), "random-10"),
        (ruled(TAB, update="input.isDown('Tab') && s.x.y;"), "rule-1-1"),
    ],
)
def test_a_late_or_rare_error_is_found_and_its_replay_repeats_it(judge, files, run):
    judged = judge.judge(files)
    gate = judged.verdict.gates["B"]
    assert (judged.verdict.failed_gates, gate.run) == (["B"], run)
    again = replayed(judge, judged.bundle, Replay.model_validate_json(judged.evidence["replay.json"]), run)
    assert again.frame == gate.frame and again.fault.text in gate.detail


def test_a_fault_that_the_base_has_too_is_shown_and_only_a_new_one_blocks(judge):
    old = "if (rounds === 3) null.x;"
    rules = "export default { 'Coins are worth two'(game) { game.expect(false, 'one'); } };"
    base = ruled(rules, update=old)
    verdict = judge.judge(ruled(rules, update=old, frames=160, top="\n\n"), base=base).verdict
    assert (verdict.passed, verdict.failed_gates, verdict.failed_rules, verdict.feedback) == (True, [], [], "")
    assert [(each.status, each.inherited) for each in (verdict.gates["B"], *verdict.rules)] == [
        ("fail", True),
        ("broken", True),
    ]
    worse = ruled(rules, **seeded(update=f"{old}\nif (seed === 9) null.x;"))
    verdict = judge.judge(worse, base=base).verdict
    assert verdict.failed_gates == ["B"] and "seed === 9" in verdict.feedback
