// Hashes what is drawn instead of painting it. That is cheap enough for every frame, so a brief flash counts too.
import { apply, hashText, mix, stringify } from '../probe/builtins.js';

const MAX_KNOWN_TEXTS = 10_000;
const float = new Float32Array(1), floatBits = new Int32Array(float.buffer);

const knownTexts = new Map();

function hashOfText(text) {
  let hash = knownTexts.get(text);
  if (hash === undefined) {
    hash = hashText(0, text);
    if (knownTexts.size < MAX_KNOWN_TEXTS) knownTexts.set(text, hash);
  }
  return hash;
}

/** What is left of a context that paints nothing: it keeps its font, and hands it over only to measure a text. */
function fontKeeping(prototype) {
  const { font: { set: setFont }, measureText: { value: measure } } = Object.getOwnPropertyDescriptors(prototype);
  const fonts = Symbol(), savedBy = (context) => (context[fonts] ??= ['10px sans-serif']);
  return {
    save() {
      savedBy(this).push(savedBy(this).at(-1));
    },
    restore() {
      if (savedBy(this).length > 1) savedBy(this).pop();
    },
    font(font) {
      savedBy(this)[savedBy(this).length - 1] = font;
    },
    measureText(text) {
      setFont.call(this, savedBy(this).at(-1));
      return measure.call(this, text);
    },
  };
}

/** Returns a function that gives the hash of all that was drawn on `g` since it was last called. */
export function hashDrawing(g, readsBack) {
  // A gradient, a path or another canvas has its own hash, which counts once the stage is drawn with it.
  const hashes = new WeakMap();
  let stage = 0;

  function hashOf(value) {
    if (typeof value === 'number') {
      float[0] = value;
      return floatBits[0];
    }
    if (typeof value !== 'object' || value === null) return hashOfText(String(value));
    if (value instanceof Image && !hashes.has(value)) hashes.set(value, hashText(0, value.src));
    if (value instanceof ImageData) return value.data.reduce(mix, 0);
    return hashes.get(value) ?? hashText(0, stringify(value));
  }

  function hashCall(hash, values) {
    for (let at = 0; at < values.length; at++) hash = mix(hash, hashOf(values[at]));
    return hash;
  }

  /** `action` is the part of the call that is still carried out, if any. */
  function hashing(name, action) {
    const named = hashText(0, name);
    return function (...values) {
      const hash = hashCall(named, values);
      const made = action && apply(action, this, values);
      if (made) hashes.set(made, hash);
      else if (this === g) stage = mix(stage, hash);
      else hashes.set(this.canvas ?? this, mix(hashes.get(this.canvas ?? this) ?? 0, hash));
      return made;
    };
  }

  for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D, CanvasGradient, Path2D]) {
    const kept = 'font' in prototype ? fontKeeping(prototype) : {};
    for (const [name, { value, set }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      const action = readsBack || name.startsWith('create') ? (set ?? value) : kept[name];
      if (set) Object.defineProperty(prototype, name, { set: hashing(name, action) });
      else if (name === 'measureText') prototype[name] = action;
      else if (value && !/^(constructor|get|is)/.test(name)) prototype[name] = hashing(name, action);
    }
  }
  window.Path2D = class extends Path2D {
    constructor(...values) {
      super(...values);
      hashes.set(this, hashCall(0, values));
    }
  };

  return () => {
    const hash = stage;
    stage = 0;
    return hash;
  };
}
