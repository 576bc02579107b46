// The game contract on LittleJS. The build calls `hosting` with the project and exposes the result as __GameBundle.
import * as engine from 'littlejsengine';
import { createEffects } from './effects.js';
import { loadImages } from './images.js';
import { liveInput, recordedInput } from './input.js';
import { seededRandom } from './random.js';

const FRAME_MS = 1000 / 60;
const MOST_OPEN_SAVES = 32;

/**
 * @param {() => object} loadProject evaluates the project's modules afresh
 * @param {Record<string, string>} fetched data: URLs for the images that came from an asset origin
 */
export function hosting(loadProject, fetched) {
  return { boot: (options = {}) => boot(loadProject, fetched, options) };
}

/** LittleJS makes its own canvas, so it is handed the page's in place of the first element that it asks for. */
function startEngine(canvas, ...callbacks) {
  engine.setGLEnable(false);
  engine.setGamepadsEnable(false);
  engine.setInputWASDEmulateDirection(false);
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
function boot(loadProject, fetched, { seed = Math.random() * 2 ** 32, stepped = false, inputs, watcher = {} }) {
  const canvas = document.getElementById('game-engine');
  const g = canvas.getContext('2d');
  const { drawn, shown, called, posted, failed } = watcher;
  let width = 540, height = 960;
  let images, game, effects, readInput, input, frame, phase, startedAt, failure;
  let framesPlayed, frozen, skimming = false; // A recording's frames go on counting after a reload.

  function post(event) {
    posted?.(event);
    if (parent !== window) parent.postMessage(event, '*');
  }

  function fail(error) {
    if (failure) return;
    failure = 'Error';
    failed?.(error);
    if (error instanceof Error) failure = `${error.name}: ${error.message}`;
    post({ type: 'game_error', message: failure });
  }

  function guarded(action) {
    try {
      action();
    } catch (error) {
      fail(error);
    }
  }

  function createGame(run) {
    frame = 0;
    phase = undefined;
    frozen = false;
    game?.destroy?.();
    game?.destroy?.(); // The contract allows a second call, so a game that cannot take one is found out here.
    game = undefined;
    engine.engineObjectsDestroy();
    Math.random = seededRandom(run.seed + 1); // Particles draw from it, and must leave the game's numbers alone.
    effects = createEffects(g, called, () => skimming);
    g.reset?.();
    const project = loadProject();
    if (typeof project.createGame !== 'function') throw new Error('game-logic.js must export default function createGame(ctx)');
    game = project.createGame({
      width,
      height,
      time: () => frame * FRAME_MS,
      random: seededRandom(run.seed),
      getInput: () => input,
      getImage: (key) => images.get(key) ?? null,
      getEngine: () => effects.api,
    });
    for (const name of ['init', 'update', 'render', '_forensicsView']) {
      if (typeof game?.[name] !== 'function') throw new Error(`createGame must return an object with a ${name} method`);
    }
    game.init({ mainContext: g });
    post({ type: 'game_loaded' });
  }

  function restart(run) {
    const commands = { reload: () => createGame(run), freeze: () => (frozen = true) };
    framesPlayed = 0;
    skimming = false;
    failure = undefined;
    guarded(() => {
      engine.setInputPreventDefault(!run.inputs);
      readInput = run.inputs ? recordedInput(run.inputs, width, height, (type) => commands[type]()) : liveInput(width, height);
      input = readInput(-1);
      createGame(run);
    });
  }

  function announce(view) {
    if (view?.phase === phase) return;
    phase = view?.phase;
    if (phase === 'playing') {
      startedAt = frame;
      post({ type: 'game_start' });
    } else if (phase === 'gameover') {
      const durationMs = Math.round((frame - (startedAt ?? 0)) * FRAME_MS);
      post({ type: 'game_end', completed: view.won !== false, score: view.score, durationMs });
    }
  }

  // The game renders here, and not once per display frame, so that a slow display changes nothing that it computes.
  function playFrame() {
    input = readInput(framesPlayed++, phase);
    frame += 1;
    if (!frozen) game.update(1 / 60);
    game.render(g);
    const view = game._forensicsView();
    drawn?.(view);
    announce(view);
    effects.update();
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
      images = await loadImages(assets, fetched, watcher.imageFailed);
      restart({ seed, inputs });
    } catch (error) {
      fail(error);
    }
  }

  function beforeParticles() {
    g.save();
    g.resetTransform();
    Object.assign(g, { globalAlpha: 1, globalCompositeOperation: 'source-over' });
  }

  function afterParticles() {
    effects?.drawShake();
    g.restore();
    if (failure && !drawn) drawFailure();
    shown?.();
  }

  addEventListener('error', (event) => fail(event.error), true);
  addEventListener('unhandledrejection', (event) => fail(event.reason), true);
  engine.setEngineManualStep(stepped);
  const update = () => failure || guarded(playFrame);
  return {
    ready: startEngine(canvas, load, update, undefined, beforeParticles, afterParticles),
    restart,
    step: engine.engineStep,
    /** Plays a frame of a recording without the engine, and so with no sound, particles or shake. */
    skim() {
      skimming = true;
      update();
      skimming = false;
    },
    setStepped: engine.setEngineManualStep,
    destroy() {
      engine.setEngineManualStep(true);
      game?.destroy?.();
    },
  };
}
