// One run of a game on the stepped clock: inputs go in, frames are played, and what happened is noted.
import { PAINT, SAMPLE, SKIM } from '../probe/depths.js';

export const SECOND = 60;
export const toFrames = (ms) => Math.round((ms * SECOND) / 1000);
const CHECKPOINT_FRAMES = SECOND / 2;

/** Thrown to end a run. The probe or the run has already noted why. */
export const STOP = Symbol('The run is over.');

function hashText(text) {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul((hash << 5 | hash >>> 27) ^ text.charCodeAt(at), 0x9e3779b1);
  return hash;
}

/** What a finger is called in `held`. The first is the mouse too. */
export const fingerName = (finger) => (finger ? `finger ${finger}` : 'pointer');

export class Run {
  frame = 0;
  phase;
  running = 'game'; // Or 'bot' or 'rule'. After a hang it still names the one that hung.
  inputs = [];
  held = new Map(); // A finger's name or a key's code, and the frame at which it went down.
  afterStep;
  #places = []; // By finger.
  /** What Python's `Run` is made of, with the probe's part. */
  notes = { misses: [], shots: {}, checkpoints: [] };
  #fed = 0;
  #changed = new Set(); // What has gone down or up since the last frame.
  #nextSample = 0;
  #text;
  #view;
  #earlier = [];

  constructor(probe, { width, height }, trial) {
    Object.assign(this, { probe, width, height, trial });
    this.centre = { x: Math.round(width / 2), y: Math.round(height / 2) };
    this.sampleFrames = trial.sampleFrames ?? [];
    this.checkedFrames = trial.checkedFrames ?? 0;
  }

  get viewText() {
    this.#text ??= this.probe.view();
    if (!this.#text) throw STOP;
    return this.#text;
  }

  get view() {
    this.#view ??= JSON.parse(this.viewText);
    // The probe saw both, but perhaps as getters or the like, which JSON drops.
    if (!this.#view?.phase || typeof this.#view.score !== 'number') this.fail('view');
    return this.#view;
  }

  get busy() {
    return this.probe.busy();
  }

  /** The view of between a few frames and half a second ago. */
  get earlierView() {
    return this.#earlier.findLast(({ frame }) => frame < this.frame - 5)?.text;
  }

  fail(kind, text = '', stack = '') {
    this.probe.noteFault(kind, text, stack);
    throw STOP;
  }

  /** Notes something that goes against a gate, and plays on. */
  miss(kind, values = {}) {
    this.notes.misses.push({ kind, values, frame: this.frame, view: this.view });
  }

  step(depth = SKIM) {
    if (this.#fed < this.inputs.length) this.#feed();
    this.frame += 1;
    const sampled = this.#nextSample < this.sampleFrames.length && this.sampleFrames[this.#nextSample] === this.frame;
    if (sampled) this.#nextSample += 1;
    this.#text = this.#view = undefined;
    this.phase = this.probe.step(sampled ? SAMPLE : depth);
    if (!this.phase) throw STOP;
    if (this.frame % CHECKPOINT_FRAMES === 0) this.#checkpoint();
    this.afterStep?.();
  }

  wait(frames) {
    for (let left = frames; left > 0; left--) this.step();
  }

  waitWhile(phase, frames) {
    for (let left = frames; left > 0 && this.phase === phase; left--) this.step();
  }

  /** Plays a frame, and keeps its picture. */
  shoot(name) {
    this.step(PAINT);
    this.notes.shots[name] = this.probe.screenshot();
  }

  /** The game must get a frame in which to see each press and each release. */
  mustWaitToChange(name) {
    return this.#changed.has(name);
  }

  placeOf(finger = 0) {
    return this.#places[finger] ?? this.centre;
  }

  move(point, finger = 0) {
    // Only a mouse can hover.
    if (!this.#place(point, finger) || ((finger || this.trial.touch) && !this.held.has(fingerName(finger)))) return;
    const last = this.inputs.length > this.#fed && this.inputs.at(-1);
    if (last && last[1] === 'move' && (last[4] ?? 0) === finger) this.inputs.pop();
    this.#recordFinger('move', finger);
  }

  press(point = this.placeOf(), finger = 0) {
    if (this.held.has(fingerName(finger))) return this.move(point, finger);
    this.#change(fingerName(finger), true);
    this.#place(point, finger);
    this.#recordFinger('press', finger);
  }

  release(finger = 0) {
    if (!this.held.has(fingerName(finger))) return;
    this.#change(fingerName(finger), false);
    this.#recordFinger('release', finger);
  }

  /** A text or a turn of the wheel. A browser has no event for an empty one. */
  give(type, value) {
    if (value) this.record(type, value);
  }

  key(code, down) {
    if (down === this.held.has(code)) return;
    this.#change(code, down);
    this.record(down ? 'keyDown' : 'keyUp', code);
  }

  letGo(heldSince = 0) {
    for (const [name, since] of this.held) {
      if (since < heldSince) continue;
      if (name === 'pointer') this.release();
      else if (name.startsWith('finger ')) this.release(+name.at(-1));
      else this.key(name, false);
    }
  }

  record(...input) {
    this.inputs.push([this.frame, ...input]);
  }

  #feed() {
    for (; this.#fed < this.inputs.length; this.#fed++) {
      const [frame, type, first, second, finger] = this.inputs[this.#fed];
      this.probe.feed(frame, type, first, second, finger);
    }
    if (this.#changed.size) this.#changed.clear();
  }

  #checkpoint() {
    const text = this.viewText;
    this.#earlier = [...this.#earlier.slice(-1), { frame: this.frame, text }];
    if (this.frame <= this.checkedFrames) this.notes.checkpoints.push([this.frame, hashText(text)]);
  }

  #recordFinger(type, finger) {
    const { x, y } = this.placeOf(finger);
    if (finger) this.record(type, x, y, finger);
    else this.record(type, x, y);
  }

  #place({ x, y }, finger) {
    const within = (value, size) => Math.min(Math.max(Math.round(value), 0), size - 1);
    const before = this.placeOf(finger), now = { x: within(x, this.width), y: within(y, this.height) };
    this.#places[finger] = now;
    return now.x !== before.x || now.y !== before.y;
  }

  #change(name, down) {
    if (this.mustWaitToChange(name)) this.step();
    this.#changed.add(name);
    if (down) this.held.set(name, this.frame);
    else this.held.delete(name);
  }
}
