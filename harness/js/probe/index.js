// The judge's eyes in the game's realm. It boots the bundle, steps it and notes what it sees. Only the player holds
// the object that `attach` returns, and each method takes and gives only strings, numbers and booleans.
import { add, isArray, list, now, record, round, slice, stringify, toText } from './builtins.js';
import { watchCanvas } from './canvas.js';
import { ENGINE, PAINT, SAMPLE } from './depths.js';
import { createMeter } from './meter.js';
import { measure, standsOut } from './picture.js';
import { findBadNumber, follow, isPhase } from './view.js';

const MAX_VIEW_CHARACTERS = 2_000_000;
const MAX_THINGS_A_SAMPLE = 6;
const MAX_INSPECTED_SAMPLES = 12;
const MAX_EVENTS = 100;
const MAX_TIMED_CALLS = 100_000;
const CLOCK_MS = 500;

export function attach({ seed, stagePaths, statePaths, readsBack }, pulse) {
  const element = document.getElementById('game-engine');
  const canvas = watchCanvas(element, noteBadText), { sketch, texts, legibility } = canvas, meter = createMeter(pulse);
  let frame, view, phase, fault, inputs, samples, events, seenCalls, seenPaths, timedCalls, unseenPaths;
  let painted = false, sampling = false, inspecting = false, clockEndsAt = 0, framesShown = 0;

  function forget(forRule) {
    frame = 0;
    view = phase = fault = undefined;
    inputs = list();
    samples = list();
    events = list();
    seenCalls = record();
    seenPaths = list();
    unseenPaths = statePaths.length;
    timedCalls = forRule ? list() : undefined;
    texts.restart(forRule);
    inspecting = false;
    legibility.restart();
    meter.restart();
  }

  function noteFault(kind, text, stack = '') {
    fault ??= record({ kind, text: slice(text, 0, 500), stack });
  }

  function noteError(error) {
    if (fault) return;
    noteFault('error', 'an error that cannot be read'); // First, because reading the error runs the game's code.
    try {
      fault.text = slice(toText(error), 0, 500);
      fault.stack = slice(toText(error.stack), 0, 4000);
    } catch {
      // The note above stands.
    }
  }

  /** Reading the view can run the game's code, so nothing that reads it may let an error through. */
  const guarded = (action, fallback) => (argument) => {
    try {
      return action(argument);
    } catch (error) {
      noteError(error);
      return fallback;
    }
  };

  function noteBadText(text) {
    if (fault) return;
    noteFault('text', text);
    fault.stack = toText(new Error().stack);
  }

  function noteCall(name, argument) {
    seenCalls[name] = true;
    if (!(timedCalls?.length < MAX_TIMED_CALLS)) return;
    let value;
    try {
      value = stringify(argument);
    } catch {
      // An argument with a cycle is harmless to the engine.
    }
    add(timedCalls, `{"name":"${name}","value":${value ?? 'null'},"ms":${round(((frame + 1) * 1000) / 60)}}`);
  }

  function viewText() {
    const text = stringify(view) ?? 'null';
    if (text.length > MAX_VIEW_CHARACTERS) throw '_forensicsView() must return less than 2 MB of JSON';
    return text;
  }

  function sightings(picture, path) {
    const found = follow(view, path), seen = list();
    const count = isArray(found) ? found.length : 1;
    for (let at = 0; at < count && seen.length < MAX_THINGS_A_SAMPLE; at++) {
      const thing = isArray(found) ? found[at] : found;
      if (typeof thing?.x !== 'number' || typeof thing.y !== 'number') continue;
      const x = round(thing.x), y = round(thing.y);
      if (x < 0 || y < 0 || x >= picture.width || y >= picture.height) continue;
      add(seen, record({ x, y, standsOut: standsOut(picture, x, y) }));
    }
    return seen;
  }

  function takeSample() {
    const picture = canvas.picture(), sample = measure(picture);
    sample.frame = frame;
    sample.playing = phase === 'playing';
    sample.view = viewText();
    sample.things = list();
    for (let at = 0; at < stagePaths.length; at++) add(sample.things, sightings(picture, stagePaths[at]));
    add(samples, sample);
  }

  function notePaths() {
    for (let at = 0; at < statePaths.length; at++) {
      if (seenPaths[at] || (follow(view, statePaths[at]) ?? null) === null) continue;
      seenPaths[at] = true;
      unseenPaths--;
    }
  }

  function noteFrame(given) {
    frame += 1;
    view = given;
    phase = view?.phase;
    meter.endWork();
    if (painted) {
      canvas.flush();
      meter.endPainting();
    }
    if (legibility.isBusy) legibility.endFrame(frame, view);
    const badNumber = findBadNumber(view);
    if (badNumber) noteFault('number', slice(badNumber, 1));
    if (!isPhase(phase) || typeof view.score !== 'number') noteFault('view', '');
    if (unseenPaths && phase !== 'ready') notePaths();
    if (sampling && !fault) takeSample();
  }

  function noteShown() {
    if (!clockEndsAt) return;
    texts.beginFrame();
    canvas.flush();
    if (now() <= clockEndsAt) framesShown++;
  }

  function noteEvent(event) {
    // With a fault, an event may carry anything that the game gave it.
    const plain = record({ type: event.type });
    for (const name in event) if (!fault && typeof event[name] !== 'object') plain[name] = event[name];
    if (events.length < MAX_EVENTS) add(events, plain);
  }

  /** Plays a frame. Gives the phase after it, or '' once there is a fault. */
  function step(depth) {
    if (fault) return '';
    const before = frame;
    sampling = depth === SAMPLE;
    painted = depth >= PAINT || meter.paintingIsSlow;
    sketch.setSketching(!painted && !readsBack);
    if (inspecting && (depth === PAINT || (sampling && legibility.count() < MAX_INSPECTED_SAMPLES))) legibility.inspect();
    texts.beginFrame();
    meter.beginFrame();
    if (painted || readsBack || depth === ENGINE) controls.step(1);
    else {
      sketch.beginFrame();
      controls.skim();
    }
    frame = before + 1; // Also when the game threw before it had drawn.
    meter.endFrame(frame, painted);
    return fault ? '' : phase;
  }

  const safeViewText = guarded(viewText, '');
  forget(false);
  addEventListener('securitypolicyviolation', (event) => noteFault('network', toText(event.blockedURI)), true);
  // The canvas is painted but never put on the screen, which costs the same for every game and tells nothing.
  const setStyle = element.style.setProperty.bind(element.style);
  setStyle('visibility', 'hidden');
  const boot = window.__GameBundle.boot;
  let controls;

  return record({
    noteFault,
    step: guarded(step, ''),
    view: safeViewText,
    busy: guarded(() => view.busy === true, false),
    level: guarded(() => (typeof view.level === 'number' ? view.level : 0), 0),
    storage: guarded(() => toText(controls.save()), '{}'),
    music: guarded(() => toText(controls.music()), ''),
    texts: texts.lastFrame,
    find: guarded(texts.find, 'null'),
    screenshot: guarded(canvas.screenshot, ''),
    size: () => stringify(canvas.size()),
    feed: (at, type, first, second, finger) => void add(inputs, [at, type, first, second, finger]),

    inspectScreens() {
      inspecting = true;
      legibility.begin();
    },

    boot() {
      const watcher = record({
        drawn: noteFrame,
        called: noteCall,
        posted: noteEvent,
        failed: noteError,
        imageFailed: (key, address) => noteFault('image', `${key} (${slice(address, 0, 80)})`),
        shown: noteShown,
      });
      controls = boot({ seed, stepped: true, watcher });
      return controls.ready;
    },

    /** Makes the game anew. A `live` one takes the browser's events, and any other what `feed` is given. */
    restart(newSeed, live, paints, forRule, storage) {
      forget(forRule);
      sketch.setSketching(false);
      sketch.prepare(paints, forRule);
      controls.restart({ seed: newSeed, storage, inputs: live ? undefined : inputs });
      return !fault;
    },

    calls(from) {
      let text = '';
      for (let at = from; at < timedCalls.length; at++) text += (text && ',') + timedCalls[at];
      return `[${text}]`;
    },

    report() {
      const lastView = safeViewText() || 'null';
      const screensText = inspecting ? toText(legibility.report()) : '[]';
      return stringify(record({ frame, fault, samples, events, calls: seenCalls, paths: seenPaths, texts: texts.distinct(), lastView, screensText }));
    },

    startClock() {
      painted = sampling = false;
      sketch.setSketching(false);
      framesShown = 0;
      clockEndsAt = now() + CLOCK_MS;
      setStyle('display', 'none');
      controls.setStepped(false);
    },

    stopClock() {
      controls.setStepped(true);
      setStyle('display', 'block');
      clockEndsAt = 0;
      return framesShown;
    },
  });
}
