// The game contract on LittleJS. The build calls `hosting` with the project and exposes the result as __GameBundle.
import * as engine from 'littlejsengine';
import { drawEmojiAsSprites } from './art/canvas-text.js';
import { loadImages } from './art/images.js';
import { createSprites } from './art/sprites.js';
import { watchDevices } from './devices.js';
import { createEffects } from './effects.js';
import { watchPlay } from './events.js';
import { createReader } from './input.js';
import { onMessage, post } from './messages.js';
import { hostPerson } from './person.js';
import { seededRandom } from './random.js';
import { createSound } from './sound/index.js';
import { createStorage } from './storage.js';

const FRAME_MS = 1000 / 60;
const MOST_OPEN_SAVES = 32;
const MAX_RECORDED_INPUTS = 100_000;

/**
 * @param {() => object} loadProject evaluates the project's modules afresh
 * @param {Record<string, string>} fetched data: URLs for the images that came from an asset origin
 * @param {Record<string, string>} drawings the SVG of each emoji in the project
 * @param {string} form the play-spec's
 */
export function hosting(loadProject, fetched, drawings, form) {
  const sprites = createSprites(drawings);
  drawEmojiAsSprites(sprites); // Before a watcher wraps the canvas, so that it is shown whole texts.
  return { boot: (options = {}) => boot(loadProject, fetched, sprites, form, options) };
}

/** LittleJS makes its own canvas, so it is handed the page's in place of the first element that it asks for. */
function startEngine(canvas, ...callbacks) {
  engine.setGamepadsEnable(false);
  engine.setInputPreventDefault(false); // devices.js decides that.
  engine.setTilesPixelated(false);
  engine.setCanvasPixelated(false);
  engine.setCanvasPixelRatio(1);
  engine.setSoundEnable(typeof AudioContext !== 'undefined');
  document.createElement = () => {
    delete document.createElement;
    return canvas;
  };
  return engine.engineInit(...callbacks, [], canvas.parentElement);
}

/** A watcher is told what happens; nothing that it is given or returns reaches the game. */
function boot(loadProject, fetched, sprites, form, { seed = Math.floor(Math.random() * 2 ** 31), stepped = false, watcher = {}, ...options }) {
  const canvas = document.getElementById('game-engine');
  const g = canvas.getContext('2d');
  const { drawn, shown, called, posted, failed } = watcher;
  let width = 540, height = 960;
  let images, sound, game, effects, storage, reader, input, announce, frame, view, phase, failure, devices, person;
  // The run's frames go on counting after a reload. Its inputs are played up to `liveFrom`, and recorded from there.
  let run, inputs = [], nextInput, liveFrom, framesPlayed = 0, frozen, skimming = false;

  function report(event) {
    posted?.(event);
    const isJumping = framesPlayed <= run?.liveFrom && event.type !== 'game_error';
    if (!isJumping) post(event);
  }

  function fail(error) {
    if (failure) return;
    failure = 'Error';
    failed?.(error);
    sound?.stop();
    if (error instanceof Error) failure = `${error.name}: ${error.message}`;
    report({ type: 'game_error', message: failure });
  }

  function guarded(action) {
    try {
      action();
    } catch (error) {
      fail(error);
    }
  }

  function destroyGame() {
    const old = game;
    game = undefined;
    old?.destroy?.();
    old?.destroy?.(); // The contract allows a second call, so a game that cannot take one is found out here.
  }

  function createGame() {
    frame = 0;
    view = phase = undefined;
    frozen = false;
    destroyGame();
    reader.typing = false;
    announce = watchPlay(form, report, reader.hasActed);
    engine.engineObjectsDestroy();
    Math.random = seededRandom(run.seed + 1); // Particles draw from it, and must leave the game's numbers alone.
    sound.stop();
    effects = createEffects(g, sound, called, () => skimming);
    g.reset?.();
    const project = loadProject();
    if (typeof project.createGame !== 'function') throw new Error('game-logic.js must export default function createGame(ctx)');
    game = project.createGame({
      width,
      height,
      time: () => frame * FRAME_MS,
      random: seededRandom(run.seed),
      storage: storage.api,
      getInput: () => input,
      setTyping: (wanted) => void (reader.typing = Boolean(wanted)),
      getImage: (key) => images.get(key) ?? null,
      getEngine: () => effects.api,
    });
    for (const name of ['init', 'update', 'render', '_forensicsView']) {
      if (typeof game?.[name] !== 'function') throw new Error(`createGame must return an object with a ${name} method`);
    }
    game.init({ mainContext: g });
    report({ type: 'game_loaded' });
  }

  /** `given` has a seed, and may have `storage` to start from, `inputs` to play, and `liveFrom`. */
  function restart(given) {
    const commands = { reload: createGame, freeze: () => (frozen = true) };
    failure = undefined;
    run = given;
    inputs = run.inputs ?? [];
    liveFrom = run.inputs ? run.liveFrom ?? Infinity : 0;
    framesPlayed = nextInput = 0;
    if (liveFrom < Infinity) devices ??= watchDevices(canvas, width, height, /["'`]Tab["'`]/.test(loadProject));
    devices?.listen(!liveFrom);
    storage = createStorage(run.storage);
    reader = createReader(width, height, (type) => commands[type]());
    input = reader.read();
    onStage(createGame);
  }

  function takeInputs() {
    reader.beginFrame();
    if (framesPlayed >= liveFrom) {
      for (const details of devices.take(phase)) {
        const entry = [framesPlayed, ...details];
        reader.take(entry);
        if (inputs?.push(entry) > MAX_RECORDED_INPUTS) inputs = null;
      }
    } else while (nextInput < inputs.length && inputs[nextInput][0] <= framesPlayed) reader.take(inputs[nextInput++]);
    framesPlayed += 1;
    input = reader.read(phase);
  }

  // The game renders here, and not once per display frame, so that a slow display changes nothing that it computes.
  function playFrame() {
    takeInputs();
    frame += 1;
    if (!frozen) game.update(1 / 60);
    game.render(g);
    view = game._forensicsView();
    drawn?.(view);
    phase = view?.phase;
    announce(view, frame);
    effects.update();
    sound.follow(phase === 'playing');
    devices?.setTyping(reader.typing);
    if (person && storage.takeChange()) person.keep(storage.save());
  }

  /** Runs the game's code, to which the canvas has the stage's size however sharp it is. */
  function onStage(action) {
    person?.enterStage();
    guarded(action);
    person?.leaveStage();
  }

  const update = () => failure || onStage(playFrame);

  /** Plays a frame of a recording without the engine, and so with no sound, particles or shake. */
  function skim() {
    skimming = true;
    update();
    skimming = false;
  }

  const save = () => storage?.save() ?? '{}';

  /** What has been played, from which a replay plays the same. `inputs` is null once they are too many to keep. */
  function recording() {
    const played = { seed: run?.seed ?? seed, storage: run?.storage ?? undefined, inputs, frames: framesPlayed, error: failure };
    try {
      return { ...played, view: JSON.stringify(view) };
    } catch {
      return played;
    }
  }

  /** The game as it stood, as far as it can still be drawn, under the error. */
  function drawFailure() {
    g.reset?.();
    g.save();
    guarded(() => game.render(g));
    // Not reset, which also clears the picture. A render that threw may have left saves of its own open.
    for (let open = 0; open < MOST_OPEN_SAVES; open++) g.restore();
    g.fillStyle = '#000c';
    g.fillRect(0, height / 2 - 50, width, 100);
    Object.assign(g, { font: '22px sans-serif', textAlign: 'center', textBaseline: 'middle', fillStyle: '#fff' });
    g.fillText(`⚠ ${failure}`, width / 2, height / 2, width - 20);
  }

  async function load() {
    try {
      const { core, assets } = loadProject();
      width = core.STAGE_WIDTH ?? width;
      height = core.STAGE_HEIGHT ?? height;
      if (![width, height].every((side) => Number.isInteger(side) && side >= 100 && side <= 4096)) {
        throw new Error('STAGE_WIDTH and STAGE_HEIGHT must be whole numbers from 100 to 4096');
      }
      engine.setCanvasFixedSize(engine.vec2(width, height));
      engine.setCameraScale(1);
      Object.assign(canvas, { width, height });
      images = await loadImages(assets, fetched, sprites, watcher.imageFailed);
      sound = createSound(core, assets, watcher.heard);
      if (!stepped && !options.inputs) {
        await sound.open();
        const listen = (wanted) => devices?.listen(wanted);
        const host = { canvas, g, width, height, restart, skim, listen, save, sound, view: () => view };
        person = hostPerson(host, String(loadProject), { seed, ...options });
      }
      restart({ seed, inputs: options.inputs, storage: options.storage ?? (await person?.loadSave()) });
    } catch (error) {
      fail(error);
    }
  }

  function beforeParticles() {
    person?.enterStage();
    g.save();
    g.resetTransform();
    Object.assign(g, { globalAlpha: 1, globalCompositeOperation: 'source-over' });
  }

  function afterParticles() {
    effects?.drawShake();
    g.restore();
    if (failure && !drawn) drawFailure();
    person?.leaveStage();
    shown?.();
  }

  addEventListener('error', (event) => fail(event.error), true);
  addEventListener('unhandledrejection', (event) => fail(event.reason), true);
  onMessage('game_get_recording', () => post({ type: 'game_recording', ...recording() }));
  engine.setEngineManualStep(stepped);
  return {
    ready: startEngine(canvas, load, update, undefined, beforeParticles, afterParticles),
    restart,
    step: engine.engineStep,
    skim,
    save,
    music: () => sound?.music() ?? '',
    setStepped: engine.setEngineManualStep,
    destroy() {
      engine.setEngineManualStep(true);
      devices?.listen(false);
      person?.destroy();
      sound?.stop();
      game?.destroy?.();
    },
  };
}
