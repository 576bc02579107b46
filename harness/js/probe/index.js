// The judge's eyes in the page. It boots the bundle, steps it and reports what it saw; the verdict is made in Python.
// Only the debugger holds the object that `attach` returns, so the game has no path to it.
import { add, includes, isArray, list, max, min, now, record, round, slice, stringify, toText } from './builtins.js';
import { watchCanvas } from './canvas.js';
import { measure, standsOut } from './picture.js';
import { findBadNumber, follow, isPhase, watchFor } from './view.js';

const FRAME_BUDGET_MS = 17;
const PAINTED_FRAME_BUDGET_MS = 2 * FRAME_BUDGET_MS; // Players have a graphics card, and the judge has none.
const CALL_BUDGET_MS = 200; // Answer this often, so that silence means a hang.
const MAX_TEXTS = 200;
const MAX_VIEW_CHARACTERS = 2_000_000;
const MAX_THINGS_A_SAMPLE = 6;
const CLOCK_MS = 500;

export function attach({ seed, stagePaths, statePaths, readsPixels }) {
  const element = document.getElementById('game-engine');
  const canvas = watchCanvas(element, noteText);
  const seenTexts = record(), seenCalls = record(), seenPaths = record();
  let news = freshNews(), textCount = 0;
  let frame = 0, view, phase, fault;
  let sampling = false, painted = false, workEndedAt = 0, paintEndedAt = 0;
  let debtMs = 0, framesInDebt = 0, workIsSlow = false, paintingIsSlow = false, framesPainted = 0;
  let clockEndsAt = 0, framesShown = 0;

  function freshNews() {
    return record({ samples: list(), texts: list(), calls: list(), paths: list(), events: list() });
  }

  function noteFault(kind, text) {
    fault ??= record({ kind, text: slice(text, 0, 500), stack: '' });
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

  function noteText(text) {
    if (seenTexts[text]) return;
    if (includes(text, 'NaN') || includes(text, 'undefined') || includes(text, '[object')) {
      if (fault) return;
      noteFault('text', text);
      fault.stack = toText(new Error().stack);
    } else if (textCount < MAX_TEXTS) {
      textCount++;
      seenTexts[text] = true;
      add(news.texts, slice(text, 0, 300));
    }
  }

  function noteCall(name) {
    if (!seenCalls[name]) add(news.calls, name);
    seenCalls[name] = true;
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
    add(news.samples, sample);
  }

  function noteFrame(given) {
    frame += 1;
    view = given;
    phase = view?.phase;
    workEndedAt = now();
    if (painted) canvas.flush();
    paintEndedAt = now();
    const badNumber = findBadNumber(view);
    if (badNumber) noteFault('number', slice(badNumber, 1));
    if (!isPhase(phase) || typeof view.score !== 'number') noteFault('view', '');
    for (let at = 0; at < statePaths.length && phase !== 'ready'; at++) {
      if (seenPaths[at] || (follow(view, statePaths[at]) ?? null) === null) continue;
      seenPaths[at] = true;
      add(news.paths, at);
    }
    if (sampling && !fault) takeSample();
  }

  function noteShown() {
    if (!clockEndsAt) return;
    canvas.flush();
    if (now() <= clockEndsAt) framesShown++;
  }

  function noteEvent(event) {
    const plain = record();
    for (const name in event) if (typeof event[name] !== 'object') plain[name] = event[name];
    add(news.events, plain);
  }

  /** A painted frame that is slow is followed by painted frames, so that heavy drawing counts as work too. */
  function playFrame(paint) {
    painted = paint || sampling || paintingIsSlow;
    if (painted) framesPainted++;
    canvas.setPainting(painted || readsPixels);
    const before = frame;
    const startedAt = (workEndedAt = paintEndedAt = now());
    controls.step(1);
    frame = before + 1; // Also when the game threw before it had drawn.
    const overMs = workEndedAt - startedAt - FRAME_BUDGET_MS, paintedOverMs = paintEndedAt - startedAt - PAINTED_FRAME_BUDGET_MS;
    if (!painted) workIsSlow = overMs > 0; // Then it needs no painting to show, and gets no budget for it.
    paintingIsSlow = painted && !workIsSlow && paintedOverMs > 0;
    debtMs = min(600, max(0, debtMs + min(max(overMs, paintedOverMs), 300)));
    framesInDebt = debtMs > 0 ? framesInDebt + 1 : 0;
    sampling = false;
  }

  /** Play up to frame `last`. Stops early at a fault, at a change of phase, and when the call has been long. */
  function playUntil(last, sampleAt, paintLast, watch) {
    const first = frame, phaseBefore = phase, endsAt = now() + CALL_BUDGET_MS;
    const worthALook = watch && watchFor(watch[0], watch[2], view);
    let next = 0;
    while (frame < last && !fault) {
      sampling = next < sampleAt.length && sampleAt[next] === frame + 1;
      if (sampling) next++;
      playFrame(paintLast && frame + 1 === last);
      if (phase !== phaseBefore || now() > endsAt) return;
      if (watch && (frame - first) % watch[1] === 0 && worthALook(view)) return;
    }
  }

  function report() {
    const reply = news;
    news = freshNews();
    let text = 'null';
    try {
      text = viewText();
    } catch (error) {
      noteError(error);
    }
    reply.frame = frame;
    reply.fault = fault;
    reply.painted = framesPainted;
    reply.slow = framesInDebt >= 15 || debtMs > 500;
    return `[${stringify(reply)},${text}]`;
  }

  addEventListener('securitypolicyviolation', (event) => noteFault('network', toText(event.blockedURI)), true);
  // The canvas is painted but never put on the screen, which costs the same for every game and tells nothing.
  const setStyle = element.style.setProperty.bind(element.style);
  setStyle('visibility', 'hidden');
  const controls = window.__GameBundle.boot({
    seed,
    stepped: true,
    watcher: record({
      drawn: noteFrame,
      called: noteCall,
      posted: noteEvent,
      failed: noteError,
      imageFailed: (key, address) => noteFault('image', `${key} (${slice(address, 0, 80)})`),
      shown: noteShown,
    }),
  });

  return record({
    ready: () => controls.ready,
    size: () => stringify(canvas.size()),
    screenshot: () => canvas.screenshot(),

    restart(inputs) {
      frame = debtMs = framesInDebt = 0;
      view = phase = fault = undefined;
      news = freshNews();
      canvas.setPainting(true);
      controls.restart({ seed, inputs });
    },

    play(last, sampleAt, paintLast, watch) {
      try {
        playUntil(last, sampleAt, paintLast, watch);
      } catch (error) {
        noteError(error); // Reading the view can run the game's code.
      }
      return report();
    },

    startClock() {
      painted = false;
      canvas.setPainting(true);
      framesShown = 0;
      clockEndsAt = now() + CLOCK_MS;
      setStyle('display', 'none');
      controls.setStepped(false);
    },

    stopClock() {
      controls.setStepped(true);
      setStyle('display', 'block');
      clockEndsAt = 0;
      return toText(framesShown);
    },
  });
}
