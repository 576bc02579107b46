"""Tunes and effects as they are rendered, and as they reach a person's speakers."""

import pytest
from playwright.sync_api import sync_playwright

from harness.browser.chromium import find_browser
from harness.project.page import game_page
from harness.project.toolchain import BUNDLE_FLAGS, SOURCES, engine_module, esbuild
from modify.sounds import sound_url
from modify.values.sounds import EFFECTS, TUNE
from tests.support.sounds import tone
from tests.support.toy import toy

RENDER = """
import { zzfxG, zzfxM } from 'littlejsengine';
import { SOUNDS } from './host/sound/sounds.js';
import { TUNES, songOf } from './host/sound/tunes.js';
function measure(samples) {
  let peak = 0, energy = 0, gap = 0, longestGap = 0;
  for (const sample of samples) {
    peak = Math.max(peak, Math.abs(sample));
    energy += sample * sample;
    longestGap = Math.max(longestGap, (gap = Math.abs(sample) < 0.005 ? gap + 1 : 0));
  }
  const seam = Math.abs(samples[0] - samples[samples.length - 1]);
  const rms = Math.sqrt(energy / samples.length);
  return { peak, seam, rms, gap: longestGap / 44100, seconds: samples.length / 44100 };
}
export const effects = Object.fromEntries([...SOUNDS].map(([name, sound]) => [name, measure(zzfxG(...sound))]));
export const tunes = Object.fromEntries([...TUNES].map(([name, tune]) => [name, {
  sides: zzfxM(...songOf(tune)).map(measure),
  rows: songOf(tune)[1][0].map((channel) => channel.length - 2),
  seconds: (tune.chords.length * 4 * 60) / tune.bpm,
}]));
"""
# Whatever is connected to the speakers is also measured.
LISTEN = """
for (const name of ['connect', 'disconnect']) {
  const wire = AudioNode.prototype[name];
  AudioNode.prototype[name] = function (to) {
    window.ear ??= new AnalyserNode(this.context, { fftSize: 8192 });
    if (to instanceof AudioDestinationNode) wire.call(this, ear);
    return wire.apply(this, arguments);
  };
}
window.level = () => {
  const samples = new Float32Array(8192);
  ear.getFloatTimeDomainData(samples);
  return Math.max(...samples.map(Math.abs));
};
window.hertz = () => {
  const bins = new Float32Array(4096);
  ear.getFloatFrequencyData(bins);
  return (bins.indexOf(Math.max(...bins)) * ear.context.sampleRate) / 8192;
};
"""


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser()).new_page()


def start(page, bundle, tmp_path):
    (tmp_path / "game.html").write_text(game_page(bundle), encoding="utf-8")
    page.add_init_script(LISTEN)
    page.goto((tmp_path / "game.html").as_uri())
    page.get_by_role("button", name="Mute").wait_for()
    assert page.evaluate("level()") == 0
    page.locator("canvas").click()


def hears(page, condition):
    for _ in range(300):
        if page.evaluate(condition):
            return True
        page.wait_for_timeout(30)
    return False


def test_no_tune_or_effect_is_silent_or_clipped(page):
    engine = f"--alias:littlejsengine={engine_module()}"
    page.add_script_tag(content=esbuild(*BUNDLE_FLAGS, engine, "--global-name=a", folder=SOURCES, source=RENDER).stdout)
    effects, tunes = page.evaluate("[a.effects, a.tunes]")
    assert list(effects) == list(EFFECTS) and len(tunes) == 7
    for name, effect in effects.items():
        assert 0.2 < effect["peak"] < 1 and effect["rms"] > 0.05 and effect["seconds"] < 1, name
    for name, tune in tunes.items():
        assert len(set(tune["rows"])) == 1, name
        for side in tune["sides"]:
            assert side["peak"] < 1 and 0.07 < side["rms"] < 0.2 and side["gap"] < 0.3 and side["seam"] < 0.05, name
            assert side["seconds"] == pytest.approx(tune["seconds"], abs=0.01), name


def test_music_plays_in_a_round_and_pause_and_mute_hold(page, judge, tmp_path):
    din = "if (input.isDown('KeyD')) ['hit', 'explode', 'win', 'coin'].forEach((name) => audio.play(name));"
    din = f"const {{ audio }} = ctx.getEngine(); {din}"
    files = toy(core="export const MUSIC = 'happy';", collect="", update=din, ends="input.wasPressed('KeyE')")
    start(page, judge.build(files), tmp_path)
    assert hears(page, "level() > 0.02")
    for off, on in (("Pause", "Resume"), ("Mute", "Mute")):
        page.get_by_role("button", name=off).first.click()
        assert hears(page, "level() === 0")
        page.get_by_role("button", name=on).first.click()
        assert hears(page, "level() > 0.02")
    page.keyboard.down("d")
    assert hears(page, "level() > 0.4")
    for _ in range(5):
        page.wait_for_timeout(150)
        assert page.evaluate("level()") <= 1
    page.keyboard.up("d")
    page.keyboard.press("e")
    assert hears(page, "level() === 0")


def test_uploaded_sounds_take_the_place_of_the_tune_and_of_an_effect(page, judge, tmp_path):
    files = toy(
        collect="",
        update="""const { audio } = ctx.getEngine();
          if (input.wasPressed('KeyC')) { audio.music('none'); audio.play('coin', 2); }""",
        ends="false",
    )
    music, coin = sound_url("a", tone(3000), TUNE), sound_url("b", tone(2500, seconds=4), "coin")
    files["assets.js"] += (
        f"export const SOUND_FILES = {{ music: '{music}', coin: '{coin}', win: 'data:audio/mpeg;base64,AA' }};"
    )
    start(page, judge.build(files), tmp_path)
    assert hears(page, "Math.abs(hertz() - 3000) < 20")
    page.keyboard.press("c")
    assert hears(page, "Math.abs(hertz() - 5000) < 20")
    assert hears(page, "level() === 0")


@pytest.mark.parametrize(("mood", "status"), [("calm", "proved"), ("none", "broken")])
def test_a_rule_checks_that_music_plays(judge, mood, status):
    rule = """export default { 'Music plays, and follows the round'(game) {
      game.expect(game.music === 'calm');
      game.wait(1000);
      game.expect(game.music === 'tense');
      game.until((view) => view.phase === 'gameover', 5000);
      game.expect(game.music === null);
      game.tap({ x: 9, y: 9 });
      game.expect(game.music === 'calm'); } };"""
    update = "if (s.frame > 30) ctx.getEngine().audio.music('tense');"
    files = toy(core=f"export const MUSIC = '{mood}';", update=update, files={"rules.test.js": rule})
    assert [rule.status for rule in judge.try_rules(files)] == [status]
