// What a person has around the game and the judge has not: a sharp picture, pause, mute, a kept save and jumps.
import * as engine from 'littlejsengine';
import { addButtons } from './buttons.js';
import { onMessage, post } from './messages.js';
import { openSaves } from './saves.js';
import { sharpen } from './sharp.js';

// A game that works on its canvas's own pixels keeps them at the stage's size.
const USES_PIXELS = /[gp][eu]tImageData|isPointIn|drawImage\(\w+\.canvas\b/;
const JUMP_SLICE_MS = 50;

/** `host` is the running game, `source` the project's code, and `options` those of boot. */
export function hostPerson(host, source, { seed, saveAs, buttons: withStrip = true }) {
  const { canvas, g, width, height } = host, volume = engine.soundVolume;
  const picture = sharpen(canvas, g, width, height);
  const saves = /\bstorage\b/.test(source) ? openSaves(saveAs, begin) : undefined;
  let paused = false, muted = false, over = false, jump; // A jump plays on the bot's save, which is never kept.

  const buttons = addButtons(canvas, width, height, withStrip, {
    resize: (scale) => USES_PIXELS.test(source) || picture.fit(scale),
    pause: () => setPaused(!paused),
    mute() {
      setMuted(!muted);
      post({ type: 'game_muted', muted });
    },
    erase() {
      keep('{}');
      begin();
    },
  });

  function show() {
    engine.setSoundVolume(paused || muted ? 0 : volume);
    buttons.show({ paused, muted, hasSave: paused && !jump && host.save() !== '{}' });
  }

  function setMuted(wanted) {
    muted = wanted;
    show();
  }

  function setPaused(wanted) {
    if (over || wanted === paused) return;
    paused = wanted;
    host.listen(!paused);
    host.sound.setPaused(paused);
    engine.setEngineManualStep(paused || jump?.left > 0);
    show();
  }

  function keep(save) {
    try {
      if (!jump) saves?.keep(save);
      buttons.warnUnsaved(false);
    } catch {
      buttons.warnUnsaved(true);
    }
  }

  function begin(storage) {
    jump = undefined;
    host.restart({ seed, storage });
    setPaused(false);
    engine.setEngineManualStep(over);
  }

  /** Plays the start of a recording as fast as it goes, and then hands over. */
  async function jumpInto({ seed: itsSeed, inputs, frames }) {
    if (over) return;
    const mine = (jump = { left: frames });
    setPaused(false);
    engine.setEngineManualStep(true);
    host.restart({ seed: itsSeed, inputs: inputs.filter(([frame]) => frame < frames), liveFrom: frames });
    while (jump === mine && !over) {
      for (const until = Date.now() + JUMP_SLICE_MS; mine.left > 0 && Date.now() < until; mine.left--) {
        g.clearRect(0, 0, canvas.width, canvas.height); // The browser then drops the drawing that it had put off.
        host.skim();
      }
      if (!(mine.left > 0)) {
        host.listen(!paused);
        engine.setEngineManualStep(paused);
        return post({ type: 'game_jumped', level: host.view()?.level });
      }
      await new Promise((resolve) => setTimeout(resolve));
    }
  }

  engine.setGamepadsEnable(true);
  document.addEventListener('visibilitychange', () => document.hidden && host.view()?.phase === 'playing' && setPaused(true));
  addEventListener('keydown', (event) => {
    if (!paused || event.target.closest?.('button') || !/^(Enter|Space)$/.test(event.code)) return;
    event.preventDefault();
    event.stopImmediatePropagation(); // The key is not also a move in the game.
    setPaused(false);
  });
  onMessage('game_pause', (message) => setPaused(message.paused === true));
  onMessage('game_mute', (message) => setMuted(message.muted === true));
  onMessage('game_jump', jumpInto);
  onMessage('game_unsaved', () => buttons.warnUnsaved(true));
  show();

  return { ...picture, keep, loadSave: () => saves?.load(), destroy: () => (over = true) };
}
