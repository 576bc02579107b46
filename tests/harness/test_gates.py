import io
import json

import pytest
from PIL import Image

from harness.verdict import SHOTS
from tests.support.toy import place_of, toy

SVG = "data:image/svg+xml,<svg xmlns=%22http://www.w3.org/2000/svg%22 width=%229%22 height=%229%22/>"
STEERED = {"controlCheck": {"path": "hero.x"}}
SEEN = {"visible": ["hero"]}
COIN_ONLY = "g.fillStyle = '#fd4'; g.fillRect(s.coin.x - 15, 385, 30, 30);"
RESTART = "if (pointer.pressed) {{ rounds += 1; const old = s; fresh('playing'); {} }}".format
BUSY_LOOP = "for (let i = 0; i < {}; i++) s.work = ((s.work ?? 1) * 31 + Math.sin(i)) % 97;".format

FAULTS = {
    "init throws": ("A", "nope", toy(init="boot.nope.x = 1;")),
    "a module throws": ("A", "early", toy(top="throw new Error('early');")),
    "no render": ("A", "render method", toy(view="s }, render: 1, x() { return 1")),
    "destroy works only once": ("B", "TypeError", toy(destroy="s.hero = s = null;")),
    "broken image": ("A", "cat", toy(images="{ cat: 'data:image/png;base64,AAAA' }")),
    "image from elsewhere": ("A", "cat", toy(images="{ cat: 'cat.png' }")),
    "Infinity in a list": ("B", "trail.1 is Infinity", toy(update="if (s.frame === 77) s.trail = [0, 1 / 0];")),
    "text for one frame": ("B", "Best undefined", toy(render="if (s.frame === 33) g.fillText(`Best ${s.b}`, 9, 9);")),
    "object as text": ("B", "[object", toy(render="if (s.phase === 'gameover') g.strokeText(s.hero, 9, 9);")),
    "bad arc on an unpainted frame": ("B", "negative", toy(render="if (s.frame === 21) g.arc(0, 0, -1, 0, 1);")),
    "bad colour stop, late": (
        "B",
        "addColorStop",
        toy(
            render="g.createLinearGradient(0, 0, 9, 9).addColorStop(0, s.late ? 'rgb(NaN)' : 'red');",
            fresh="s.late = rounds > 3;",
        ),
    ),
    "null image on an unpainted frame": ("B", "drawImage", toy(render="if (s.frame === 21) g.drawImage(null, 0, 0);")),
    "only when idle": ("B", "idle round", toy(update="if (s.frame > 99 && !s.score) null.x;")),
    "only in a second round": ("B", "TypeError", toy(update="if (rounds > 1 && s.score > 3) null.x;")),
    "only on a key": ("B", "KeyQ", toy(update="if (input.isDown('KeyA')) s.a = 1; else if (input.isDown('KeyQ')) x;")),
    "only on a computed key": ("B", "Digit7", toy(update="if (input.wasPressed('Digit' + (ctx.width - 533))) null.x;")),
    "an undo with nothing to undo": (
        "B",
        "KeyZ",
        toy(update="if (pointer.pressed) s.last = s.hero; if (input.wasPressed('KeyZ')) s.last.x += 1;"),
    ),
    "a walk off the board": (
        "B",
        "ArrowUp",
        toy(fresh="s.rows = Array(6).fill([]);", update="if (input.wasPressed('ArrowUp')) s.rows.pop().sort();"),
    ),
    "a key on the end screen": (
        "B",
        "KeyR",
        toy(waiting="if (s.frame && input.wasPressed('KeyR')) reset(); if (pointer.pressed) fresh('playing');"),
    ),
    "only in a corner": ("B", "random", toy(update="if (pointer.pressed && pointer.y < 5) null.x;")),
    "a rejected promise": ("B", "late", toy(update="if (s.frame === 9) Promise.reject(new Error('late'));")),
    "a view with a cycle": ("B", "cycle", toy(update="s.hero.owner = s;")),
    "work that grows": ("C", "ms a frame", toy(frames=900, update=f"if (s.score > 30) {BUSY_LOOP('4e6')}")),
    "drawing that grows": (
        "C",
        "ms a frame",
        toy(
            frames=900,
            render="g.shadowColor = 'red'; g.shadowBlur = 90; "
            "if (s.score > 30) for (let i = 0; i < 60; i++) g.fillRect(i, 99, 480, 200); g.shadowBlur = 0;",
        ),
    ),
    "drawing that is slow before it is flushed": (
        "C",
        "ms a frame",
        toy(
            frames=900,
            render="if (s.score > 30) for (let i = 0; i < 3e4; i++) "
            "{ g.beginPath(); g.arc(i % 540, i % 300, 9, 0, 7); g.fill(); }",
        ),
    ),
    "flat late in the round": ("D", "flat", toy(frames=1200, render="if (s.frame > 800) g.fillRect(0, 0, 540, 960);")),
    "too dark": ("D", "black", toy(background="g.globalAlpha = 0.2;")),
    "hero not drawn": ("D", "hero cannot be seen", toy(spec=SEEN, things=COIN_ONLY)),
    "hero not drawn on a grid": (
        "D",
        "hero cannot be seen",
        toy(
            spec=SEEN,
            things=COIN_ONLY,
            render="for (let i = 0; i < 960; i += 40) { g.fillRect(i, 0, 1, 960); g.fillRect(0, i + 7, 540, 1); }",
        ),
    ),
    "visible names nothing": ("D", "ghost", toy(spec={"visible": ["ghost"]})),
    "only particles move": (
        "E",
        "never changes",
        toy(
            things="g.fillStyle = '#fff'; g.fillRect(9, 9, 99, 99);",
            collect="ctx.getEngine().particles.burst({ x: 200, y: 200 }); ctx.getEngine().camera.shake(9);",
        ),
    ),
    "no engine call": ("F", "never called", toy(collect="")),
    "another engine call": ("F", "camera.", toy(spec={"expectedEngineCallPrefixes": ["camera."]})),
    "plays itself": ("G", "view was the same", toy(play="if (s.frame % 9 === 0) collect();")),
    "input never shows": (
        "G",
        "never the picture",
        toy(things="g.fillStyle = '#fff'; g.fillRect(s.frame, 9, 99, 99);"),
    ),
    "another game for real events": (
        "G",
        "browser's own events",
        toy(init="g.canvas.ownerDocument.onmousemove = () => { s.score += 1; };"),
    ),
    "never starts": ("H", "did not start", toy(waiting="")),
    "starts by itself": ("H", "must start in ready", toy(init="fresh('playing');")),
    "unknown phase": ("H", "phase", toy(update="if (s.frame > 50) s.phase = 'paused';")),
    "a view that JSON empties": ("H", "numeric score", toy(view="Object.create(s)")),
    "never ends": ("H", "not reached gameover", toy(ends="false", spec={"maxPlayMs": 1000})),
    "leaves gameover": ("H", "left gameover", toy(waiting="if (pointer.pressed || sinceEnd > 170) fresh('playing');")),
    "a third round never ends": ("H", "Round 3", toy(ends="rounds !== 3 && s.frame > 99", spec={"maxPlayMs": 3000})),
    "cannot restart": ("H", "did not start a new", toy(waiting="if (pointer.pressed && !s.frame) fresh('playing');")),
    "keeps the score": ("H", "starts with a score", toy(waiting=RESTART("s.score = old.score;"))),
    "keeps what the score is made of": (
        "H",
        "starts with a score",
        toy(top="let coins = 0;", collect="coins += 1; ctx.getEngine().audio.play('coin');", update="s.score = coins;"),
    ),
    "keeps most of the timer": ("H", "at once", toy(frames=500, waiting=RESTART("if (old.frame) s.frame = 460;"))),
    "keeps the timer": ("H", "ended at once", toy(waiting=RESTART("s.frame = old.frame;"))),
    "keeps a lost round's timer": ("H", "idle round", toy(waiting=RESTART("if (!old.score) s.frame = old.frame;"))),
    "missing state": ("H", "hero.z", toy(spec={"exportState": ["hero.x", "hero.z"]})),
    "assertion": ("H", "score gte 999", toy(spec={"assertAfterPlay": [{"path": "score", "op": "gte", "value": 999}]})),
    "idle does as well": (
        "H",
        "no input scored",
        toy(spec={"expectBeatsIdle": True}, view="{ ...s, score: s.frame }"),
    ),
    "mirrored control": ("I", "hero.x", toy(spec=STEERED, view="{ ...s, hero: { x: 540 - s.hero.x } }")),
    "control in one direction": (
        "I",
        "x = 405",
        toy(spec=STEERED, view="{ ...s, hero: { x: Math.min(270, s.hero.x) } }"),
    ),
}

ODDITIES = {
    "a countdown, a guard and a start screen between rounds": toy(
        spec=STEERED,
        frames=400,
        waiting="if (pointer.pressed && (!rounds || sinceEnd >= 60)) { rounds += 1; "
        "fresh(s.phase === 'ready' ? 'playing' : 'ready'); }",
        play="s.busy = s.frame < 180; if (!s.busy && pointer.down) s.hero.x = pointer.x; "
        "if (Math.abs(s.hero.x - s.coin.x) < 5) collect();",
    ),
    "starts on release, and ends in the middle of a tap": toy(
        spec={"driver": {"type": "tap-targets", "targetsPath": "coins"}},
        view="{ ...s, coins: [s.coin] }",
        waiting="if (pointer.released) fresh('playing');",
        play="if (pointer.pressed) collect();",
        ends="s.score === 5 || s.frame >= ROUND_FRAMES",
    ),
    "a bot.js of its own, a data: base, and a hollow square": toy(
        files={"bot.js": "export const FOE = 'dot';"},
        top="import { FOE } from './bot.js';",
        base_url=SVG[:19],
        images=f"{{ dot: '{SVG[19:]}' }}",
        update="g.drawImage(ctx.getImage(FOE), 0, 0);",
        spec=SEEN,
        things=f"{COIN_ONLY} g.strokeStyle = '#fff'; g.strokeRect(s.hero.x - 30, 770, 60, 60);",
    ),
    "a silhouette whose one jump is brief": toy(
        frames=1500,
        spec=SEEN | {"driver": None, "inputs": [{"atMs": 5350, "type": "key", "code": "Space"}], "assertAfterPlay": []},
        play="s.hero.y = input.isDown('Space') ? 700 : 800; if (s.hero.y < 800) ctx.getEngine().audio.play('jump');",
        things="g.fillStyle = '#fff'; g.fillRect(245, s.hero.y - 20, 50, 40); g.fillRect(0, 820, 540, 140);",
    ),
    "rounds shorter than the control check": toy(
        spec=STEERED | {"assertAfterPlay": []},
        frames=30,
        collect="",
        init="ctx.getEngine().audio.play('tap');",
        play="if (pointer.down) s.hero.x += Math.max(-6, Math.min(6, pointer.x - s.hero.x));",
    ),
    "one long frame": toy(update=f"if (s.frame === 70 && s.score && rounds === 5) {BUSY_LOOP('2e7')}"),
    "a dark opening": toy(frames=600, render="if (s.frame < 110) g.clearRect(0, 0, 540, 960);"),
    "a blinking outline on no background": toy(
        spec=SEEN,
        frames=600,
        background="",
        things=f"{COIN_ONLY} g.strokeStyle = '#fff'; g.lineWidth = 2; g.beginPath(); "
        "g.arc(s.hero.x, s.hero.y, 30, 0, 7); if (s.frame % 20 < 14) g.stroke();",
    ),
    "input shows only briefly": toy(
        frames=600,
        collect="ctx.getEngine().audio.play([1, 0, 440]); if (s.score === 30) s.flashAt = s.frame;",
        things="g.fillStyle = '#fff'; g.fillRect(s.frame % 400, 9, 99, 99); "
        "if (s.frame - s.flashAt < 14) g.fillRect(99, 300, 99, 99);",
    ),
    "endless, with no latch expected": toy(ends="false", spec={"expectLatch": False, "maxPlayMs": 2000}),
    "a wide stage, a sprite and a polyfill": toy(
        core="export const STAGE_WIDTH = 1280; export const STAGE_HEIGHT = 900;",
        spec=STEERED | SEEN,
        images=f"{{ dot: '{SVG}' }}",
        top="Array.prototype.last = function () { return this[this.length - 1]; };",
        update="g.drawImage([ctx.getImage('dot')].last(), 0, 0); debugger; console.error('just talk');",
    ),
    "styles that are set once": toy(
        spec=SEEN,
        background="g.save(); g.fillStyle = '#247'; g.fillRect(0, 0, 540, 960); g.restore();",
        update="if (s.frame === 3) { g.fillStyle = g.createLinearGradient(0, 0, 9, 9); "
        "g.fillStyle.addColorStop(0, 'red'); }",
        things="g.fillRect(s.hero.x - 15, 785, 30, 30);",
    ),
    "reads its own pixels": toy(render="if (g.getImageData(0, 0, 1, 1).data[3] !== 255) throw new Error('blank');"),
    "half an emoji, and markup, as text": toy(
        render="g.fillText('🐟'[0] + '</script><!--', 9, 9);", update="s.half = '🐟'[0];"
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_fails_its_gate_and_is_named(judge, name):
    gate, words, files = FAULTS[name]
    verdict = judge.judge(files).verdict
    assert (verdict.passed, verdict.stage) == (False, "play")
    assert gate in verdict.failed_gates, verdict.feedback
    assert words in verdict.feedback


@pytest.mark.parametrize("name", ODDITIES)
def test_a_harmless_oddity_passes(judge, name):
    verdict = judge.judge(ODDITIES[name]).verdict
    assert verdict.passed, verdict.feedback


def test_a_good_game_passes_with_evidence_and_a_skipped_gate_stays_skipped(judge):
    stages, shots = [], {}
    judged = judge.judge(toy(), on_stage=stages.append, on_shot=shots.__setitem__)
    verdict = json.loads(judged.evidence["verdict.json"])
    assert {letter: gate["status"] for letter, gate in verdict["gates"].items()} == dict.fromkeys(
        "ABCDEFGH", "pass"
    ) | {"I": "skip"}
    assert (verdict["pass"], verdict["feedback"], verdict["roundMs"]) == (True, "", 2517)
    assert verdict["bot"]["score"] > verdict["idle"]["score"] == 0
    assert [event["type"] for event in verdict["events"]][:3] == ["game_loaded", "game_start", "game_end"]
    assert stages == ["validate", "build", "play"]
    assert len({shots[name] for name in SHOTS}) == 3
    for name in SHOTS:
        assert Image.open(io.BytesIO(judged.evidence[name])).getpixel((539, 959)) == (0x22, 0x44, 0x77, 255)


def test_feedback_gives_the_source_line_the_frame_the_inputs_and_the_view(judge):
    files = toy(render="if (s.score === 3) s.enemies.forEach(g.fill);")
    files = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in files.items()}
    judged = judge.judge(files)
    gate, feedback = judged.verdict.gates["B"], judged.verdict.feedback
    assert f"at {place_of(files, 's.enemies')} if (s.score === 3)" in feedback
    assert f"at {place_of(files, 'draw(g, s);')}" in feedback
    assert (gate.run, gate.frame) == ("bot", 22)
    assert "frame 22" in feedback and "frame 21 move" in feedback and '"score":2' in feedback
    assert judged.verdict.gates["H"].status == "skip"
    assert set(SHOTS) <= judged.evidence.keys()


@pytest.mark.parametrize(("gate", "hole"), [("A", "init"), ("B", "collect")])
def test_a_hang_is_stopped_and_located_and_the_next_verdict_is_unharmed(judge, impatient, gate, hole):
    files = toy(**{hole: "while (s.hero.y > 0) s.hero.y += 1;"})
    verdict = judge.judge(files).verdict
    assert verdict.failed_gates == [gate]
    assert place_of(files, "while") in verdict.feedback
    assert judge.judge(toy()).verdict.passed
