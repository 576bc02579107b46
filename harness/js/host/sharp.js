// Paints with as many pixels as the screen has, while the game goes on drawing in stage pixels.
import * as engine from 'littlejsengine';

const MAX_PIXELS = 3840 * 2160;
const MAX_SIDE = 4096;
const STYLES = ['font', 'textAlign', 'textBaseline', 'letterSpacing', 'fillStyle', 'strokeStyle', 'globalAlpha', 'lineWidth', 'lineJoin', 'lineCap', 'shadowColor'];
const SHADOW_SIZES = ['shadowBlur', 'shadowOffsetX', 'shadowOffsetY']; // The transform does not apply to these.

export function sharpen(canvas, g, width, height) {
  const real = CanvasRenderingContext2D.prototype;
  const most = Math.min(Math.sqrt(MAX_PIXELS / (width * height)), MAX_SIDE / Math.max(width, height));
  let ratio = 1, wanted = 1, factor = 1; // The factor is the ratio while the game draws, and 1 while the engine sizes the canvas.

  function convert(target, name, scale, read = (value) => scale(value, 1 / factor)) {
    const { get, set } = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(target), name) ?? {};
    if (!get) return; // Safari has no filter.
    Object.defineProperty(target, name, {
      get: () => read(get.call(target)),
      set(value) {
        set.call(target, scale(value, factor));
      },
    });
  }

  const times = (value, by) => value * by;
  for (const name of SHADOW_SIZES) convert(g, name, times);
  convert(g, 'filter', (value, by) => String(value).replace(/[\d.]+(?=px)/g, (size) => size * by));
  for (const [name, size] of Object.entries({ width, height })) convert(canvas, name, times, (value) => (factor === 1 ? value : size));
  const scaled = (matrix, by) => new DOMMatrix().scale(by).multiply(matrix);
  Object.assign(g, {
    setTransform(...values) {
      real.setTransform.apply(g, values);
      if (factor !== 1) real.setTransform.call(g, scaled(real.getTransform.call(g), factor));
    },
    getTransform: () => scaled(real.getTransform.call(g), 1 / factor),
    resetTransform: () => real.setTransform.call(g, factor, 0, 0, factor, 0, 0),
    reset() {
      real.reset?.call(g);
      g.resetTransform();
    },
  });

  /** A new size wipes the context, and a game may have set its styles once, in init. */
  function resize() {
    const styles = [...STYLES, ...SHADOW_SIZES].map((name) => [name, g[name]]);
    factor = 1;
    Object.assign(canvas, { width: (width * wanted) | 0, height: (height * wanted) | 0 });
    engine.setCanvasPixelRatio((factor = ratio = wanted));
    for (const [name, value] of styles) g[name] = value;
    g.resetTransform();
  }

  return {
    /** `scale` is the screen's pixels to one of the stage's. It applies from the next frame, so a paused picture stays. */
    fit: (scale) => (wanted = Math.max(1, Math.min(scale, most))),

    enterStage() {
      factor = ratio;
      if (wanted !== ratio) resize();
    },

    leaveStage: () => (factor = 1),
  };
}
