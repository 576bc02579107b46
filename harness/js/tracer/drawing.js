// Hashes what is drawn instead of painting it. That is cheap enough for every frame, so a brief flash counts too.
import { apply, hashText, mix, stringify } from '../probe/builtins.js';

// Calls whose result the game may use, and the state that such a result depends on.
const ANSWERS = /^(create|get|is|measure)/;
const AFFECTS_MEASURES = /^(save|restore|reset|font|textAlign|textBaseline|letterSpacing|wordSpacing)$/;
const float = new Float32Array(1), floatBits = new Int32Array(float.buffer);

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
    if (typeof value !== 'object' || value === null) return hashText(0, String(value));
    if (value instanceof Image && !hashes.has(value)) hashes.set(value, hashText(0, value.src));
    if (value instanceof ImageData) return value.data.reduce(mix, 0);
    return hashes.get(value) ?? hashText(0, stringify(value));
  }

  function hashCall(hash, values) {
    for (let at = 0; at < values.length; at++) hash = mix(hash, hashOf(values[at]));
    return hash;
  }

  function hashing(name, action) {
    const named = hashText(0, name), answers = ANSWERS.test(name);
    const needed = readsBack || AFFECTS_MEASURES.test(name);
    if (answers && !name.startsWith('create')) return action;
    return function (...values) {
      const hash = hashCall(named, values);
      const made = answers || needed ? apply(action, this, values) : undefined;
      if (made) hashes.set(made, hash);
      else if (this === g) stage = mix(stage, hash);
      else hashes.set(this.canvas ?? this, mix(hashes.get(this.canvas ?? this) ?? 0, hash));
      return made;
    };
  }

  for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D, CanvasGradient, Path2D]) {
    for (const [name, { value, set }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (set) Object.defineProperty(prototype, name, { set: hashing(name, set) });
      else if (typeof value === 'function' && name !== 'constructor') prototype[name] = hashing(name, value);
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
