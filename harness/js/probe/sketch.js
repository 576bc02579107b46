// What the stage's context does in a frame that nobody looks at: it keeps its styles and its transform, and paints
// nothing. A call that may throw goes to the browser, so such a frame throws whatever a painted one would.
import { apply, record } from './builtins.js';

const real = CanvasRenderingContext2D.prototype;
const descriptors = Object.getOwnPropertyDescriptors(real);
const native = Object.fromEntries(Object.entries(descriptors).map(([name, { value }]) => [name, value]));
const { cos, sin } = Math;
const { isFinite } = Number;
const { setPrototypeOf } = Object;
const matrixOf = ({ a, b, c, d, e, f }) => [a, b, c, d, e, f];

const STYLES = [
  'font', 'textAlign', 'textBaseline', 'letterSpacing', 'fillStyle', 'strokeStyle', 'globalAlpha', 'globalCompositeOperation',
  'lineWidth', 'lineCap', 'lineJoin', 'lineDashOffset', 'shadowColor', 'shadowBlur', 'shadowOffsetX', 'shadowOffsetY', 'filter',
];
const TEXT_STYLES = 4, DASH = STYLES.length, SLOTS = DASH + 1;
const MAX_SAVES = 200;
const MAX_REMEMBERED = 5000;
// These throw only when they have fewer arguments than this.
const PLAIN_CALLS = {
  beginPath: 0, closePath: 0, moveTo: 2, lineTo: 2, quadraticCurveTo: 4, bezierCurveTo: 6, rect: 4, fillRect: 4, strokeRect: 4, clearRect: 4,
};

/** `onText` is given each text that is drawn, with its place and its greatest width. */
export function sketchOn(g, onText) {
  const sketch = Object.create(real), styles = Array.from({ length: SLOTS * (MAX_SAVES + 1) }, () => '');
  const matrices = new Float64Array(6 * (MAX_SAVES + 1));
  const accepted = new WeakSet(), colours = new Set(), measured = new Map();
  const wasAccepted = accepted.has.bind(accepted), markAccepted = accepted.add.bind(accepted);
  const scratch = g.createLinearGradient(0, 0, 1, 1), addColorStop = scratch.addColorStop.bind(scratch);
  let saves = 0, at = 0, m = 0; // The last two are where the state in use starts, in `styles` and in `matrices`.
  let sketching = false, paintsLater = true, tracksTurns = false;

  const toBrowser = (slots) => {
    for (let slot = 0; slot < slots; slot++) apply(descriptors[STYLES[slot]].set, g, [styles[at + slot]]);
  };

  function fromBrowser() {
    saves = at = m = 0;
    for (let slot = 0; slot < DASH; slot++) styles[slot] = apply(descriptors[STYLES[slot]].get, g, []);
    styles[DASH] = apply(native.getLineDash, g, []);
    setMatrix(1, 0, 0, 1, 0, 0);
  }

  function setMatrix(a, b, c, d, e, f) {
    if (!isFinite(a + b + c + d + e + f)) return;
    matrices[m] = a; matrices[m + 1] = b; matrices[m + 2] = c; matrices[m + 3] = d; matrices[m + 4] = e; matrices[m + 5] = f;
  }

  function transform(a, b, c, d, e, f) {
    const A = matrices[m], B = matrices[m + 1], C = matrices[m + 2], D = matrices[m + 3];
    setMatrix(A * a + C * b, B * a + D * b, A * c + C * d, B * c + D * d, A * e + C * f + matrices[m + 4], B * e + D * f + matrices[m + 5]);
  }

  /** Has the browser make the call, for the sake of what it may throw. */
  function check(name, values) {
    apply(native[name], g, values);
    apply(native.beginPath, g, []);
    if (typeof values[0] === 'object') markAccepted(values[0]);
  }

  const gradient = {
    addColorStop(offset, colour) {
      if (offset >= 0 && offset <= 1 && colours.has(colour)) return;
      addColorStop(offset, colour);
      if (colours.size < MAX_REMEMBERED) colours.add(colour);
    },
  };
  const isSize = (value) => typeof value === 'number' && value >= 0;
  const isShape = (first) => first === 'evenodd' || wasAccepted(first);

  STYLES.forEach((name, slot) => Object.defineProperty(sketch, name, {
    get: () => styles[at + slot],
    set(value) {
      styles[at + slot] = value;
    },
  }));
  for (const [name, fewest] of Object.entries(PLAIN_CALLS)) {
    sketch[name] = function () {
      if (arguments.length < fewest) check(name, []);
    };
  }
  for (const name of ['fillText', 'strokeText']) {
    sketch[name] = function (text, x, y, width) {
      if (arguments.length < 3) check(name, []);
      onText(text, x, y, width);
    };
  }
  for (const [name, count] of Object.entries({ createLinearGradient: 4, createRadialGradient: 6 })) {
    sketch[name] = function (a, b, c, d, e = 0, f = 0) {
      const isUsual = arguments.length === count && isFinite(a + b + c + d + e + f) && (count === 4 || (c >= 0 && f >= 0));
      // A game may keep a gradient for a later frame.
      return isUsual && !paintsLater ? gradient : apply(native[name], g, arguments);
    };
  }
  Object.assign(sketch, {
    save() {
      if (++saves > MAX_SAVES) return;
      for (let slot = 0; slot < SLOTS; slot++) styles[at + SLOTS + slot] = styles[at + slot];
      for (let slot = 0; slot < 6; slot++) matrices[m + 6 + slot] = matrices[m + slot];
      at += SLOTS;
      m += 6;
    },
    restore() {
      if (!saves || saves-- > MAX_SAVES) return;
      at -= SLOTS;
      m -= 6;
    },
    reset() {
      apply(native.reset, g, []);
      fromBrowser();
    },
    translate(x, y) {
      if (arguments.length < 2) check('translate', []);
      transform(1, 0, 0, 1, x, y);
    },
    scale(x, y) {
      if (arguments.length < 2) check('scale', []);
      transform(x, 0, 0, y, 0, 0);
    },
    rotate(angle) {
      if (!arguments.length) check('rotate', []);
      if (tracksTurns) transform(cos(angle), sin(angle), -sin(angle), cos(angle), 0, 0);
    },
    transform(a, b, c, d, e, f) {
      if (arguments.length < 6) check('transform', []);
      transform(a, b, c, d, e, f);
    },
    setTransform(a, b, c, d, e, f) {
      if (arguments.length >= 6) return setMatrix(a, b, c, d, e, f);
      apply(native.setTransform, g, arguments);
      setMatrix(...matrixOf(apply(native.getTransform, g, [])));
    },
    resetTransform: () => setMatrix(1, 0, 0, 1, 0, 0),
    setLineDash(lengths) {
      if (!Array.isArray(lengths)) check('setLineDash', [lengths]);
      styles[at + DASH] = lengths;
    },
    getLineDash: () => [...styles[at + DASH]],
    arc(x, y, radius, from, to) {
      if (!isSize(radius) || to === undefined) check('arc', arguments);
    },
    arcTo(x1, y1, x2, y2, radius) {
      if (!isSize(radius)) check('arcTo', arguments);
    },
    ellipse(x, y, across, down, turn, from, to) {
      if (!isSize(across) || !isSize(down) || to === undefined) check('ellipse', arguments);
    },
    roundRect(x, y, width, height, radii) {
      if (!isSize(radii) && !(radii?.length > 0 && radii.length <= 4 && radii.every?.(isSize))) check('roundRect', arguments);
    },
    fill(first) {
      if (arguments.length && (arguments.length > 1 || !isShape(first))) check('fill', arguments);
    },
    stroke(first) {
      if (arguments.length && !wasAccepted(first)) check('stroke', arguments);
    },
    clip(first, rule) {
      if (arguments.length && (rule || !isShape(first))) check('fill', arguments);
    },
    drawImage(image) {
      const count = arguments.length;
      if ((count !== 3 && count !== 5 && count !== 9) || !wasAccepted(image)) check('drawImage', arguments);
    },
    measureText(text) {
      const key = `${styles[at]}|${styles[at + 1]}|${styles[at + 2]}|${styles[at + 3]}|${text}`;
      let metrics = measured.get(key);
      if (metrics) return metrics;
      toBrowser(TEXT_STYLES);
      metrics = apply(native.measureText, g, arguments);
      if (measured.size < MAX_REMEMBERED) measured.set(key, metrics);
      return metrics;
    },
  });


  return record({
    /** Says whether any frame of the coming run is painted, and whether the places of its texts matter. */
    prepare(paints, placesTexts) {
      paintsLater = paints;
      tracksTurns = placesTexts;
    },

    setSketching(on) {
      if (on === sketching) return;
      sketching = on;
      setPrototypeOf(g, on ? sketch : real);
      if (on) return fromBrowser();
      toBrowser(DASH);
      apply(native.setLineDash, g, [styles[at + DASH]]);
    },

    /** What the engine does to the context before each frame. */
    beginFrame() {
      setMatrix(1, 0, 0, 1, 0, 0);
      g.globalCompositeOperation = 'source-over';
      g.lineJoin = g.lineCap = 'round';
    },

    /** Copies the transform in use into `into`, from `start`. */
    copyMatrix(into, start) {
      const from = sketching ? matrices : matrixOf(apply(native.getTransform, g, [])), offset = sketching ? m : 0;
      for (let slot = 0; slot < 6; slot++) into[start + slot] = from[offset + slot];
    },
  });
}
