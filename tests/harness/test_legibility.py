"""The judge's advice on texts and buttons: planted faults, and things that only look like one."""

from tests.support.toy import toy

WRITE = """const write = (text, x, y, size = 24, colour = '#fff') => {
  Object.assign(g, { font: `${size}px sans-serif`, textAlign: 'center', textBaseline: 'middle', fillStyle: colour });
  g.fillText(text, x, y);
};
const box = (x, y, width, height, colour = '#000') => {
  g.fillStyle = colour;
  g.beginPath();
  g.roundRect(x - width / 2, y - height / 2, width, height, 4);
  g.fill();
};
const inClip = (x, y, width, height, draw) => {
  g.save(); g.beginPath(); g.rect(x, y, width, height); g.clip(); draw(); g.restore();
};
const age = s.frame;"""
PLANTED = """
if (s.phase === 'ready') {
  write('一个太长而放不下的标题一个太长而放不下的标题', 270, 100, 40);
  box(270, 600, 90, 30); write('开始游戏', 270, 600, 18);
}
if (s.phase === 'gameover') write('Well done', 270, 300, 40, 'rgba(255, 255, 255, 0.12)');
if (s.phase === 'playing') {
  write(`Score ${s.score}`, 60, 2);
  inClip(0, 40, 100, 60, () => write('Longer than its panel', 100, 70));
  write('Hidden', 270, 140); box(290, 140, 70, 40, '#a33');
  write('First', 100, 200); write('Second', 125, 204);
  write('Small print', 270, 260, 10);
  g.save(); g.scale(0.4, 0.4); write('Scaled down', 1100, 650); g.restore();
  g.fillText('Squeezed into a tiny space', 100, 300, 60);
  write('Navy on blue', 400, 330, 24, '#136');
  write('Falling', 450, 500 + age / 4, 24, '#258');
  box(60, 500, 70, 28); write('Pause', 60, 500, 16);
  box(200, 500, 24, 24, '#fff');
  box(100, 620, 40, 40); write('A', 100, 620);
}"""
HARMLESS = """
write(`Score ${s.score}`, 80, 30);
box(400, 30, 120, 30); write('Level 1', 400, 30, 18);
write('★', 20, 100, 8, '#247');
box(270, 160, 200, 50, '#fff'); g.lineWidth = 5; g.strokeStyle = '#000'; g.font = '30px sans-serif';
g.strokeText('Outlined', 270, 160); write('Outlined', 270, 160, 30);
write('Shadowed', 272, 222, 30, '#136'); write('Shadowed', 270, 220, 30);
if (s.phase === 'playing') write('Scrolling by', 560 - ((age * 3) % 600), 280);
write('Far away', 900, 280);
g.globalAlpha = (age % 50) / 200 + (s.phase !== 'playing'); write('Fading', 100, 340); g.globalAlpha = 1;
inClip(0, 480, 200, 60, () => ['One', 'Two', 'Three'].forEach((row, at) => write(row, 100, 482 + at * 30)));
for (const card of '7K') { box(400, 520, 70, 90, '#fff'); write(card, 400, 520, 30, '#000'); }
box(270, 700, 200, 64); write('Pause', 270, 700);
if (s.phase === 'gameover') { box(270, 480, 540, 960, '#000c'); write('Game over', 270, 220, 40); }"""


def notes_on(judge, render, **parts):
    verdict = judge.judge(toy(render=WRITE + render, frames=300, **parts)).verdict
    assert verdict.passed, verdict.feedback
    return verdict.legibility


def test_planted_faults_are_noted_and_fail_nothing(judge):
    view = "{ ...s, ui: { muteButton: { x: 200, y: 500 } }, keys: [{ x: 100, y: 620 }] }"
    spec = {"driver": {"type": "tap-targets", "targetsPath": "keys"}}
    notes = notes_on(judge, PLANTED, view=view, spec=spec, play="if (pointer.pressed && s.frame > 9) collect();")
    assert {(note.kind, note.message.values["text"][:5]) for note in notes} == {
        *(("cut off", text) for text in ("一个太长而", "Score", "Longe")),
        *(("covered", text) for text in ("Hidde", "First")),
        *(("small", text) for text in ("Small", "Scale", "Squee")),
        *(("faint", text) for text in ("Well ", "Navy ", "Falli")),
        *(("button", text) for text in ("开始游戏", "Pause", "muteB", "A")),
    }
    assert "The button “Pause” at (60, 500) is 70 × 28 px. A finger needs 56 px each way." in [n.detail for n in notes]


def test_what_only_looks_like_a_fault_is_not_noted(judge):
    assert [note.detail for note in notes_on(judge, HARMLESS)] == []
