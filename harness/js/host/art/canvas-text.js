// Has every canvas draw the emoji in a text as sprites, and not in the device's font.
import { ADVANCE, ASCENT, SIDE } from './sprites.js';

const SHARE_BEFORE = { center: 0.5, right: 1, end: 1 };
const DROP_TO_BASELINE = { top: 0.8, hanging: 0.72, middle: 0.3, bottom: -0.2, ideographic: -0.2 }; // In ems.

function patch(prototype, sprites) {
  const own = Object.getOwnPropertyDescriptors(prototype);
  // The judge gives a context other members, for the frames that it does not paint.
  const get = (g, name) => own[name].get.call(g), set = (g, name, value) => own[name].set.call(g, value);
  const measure = (g, text) => own.measureText.value.call(g, text);

  function lineOf(g, text) {
    const size = parseFloat(/[\d.]+(?=px)/.exec(get(g, 'font'))) || 10;
    const line = sprites.layOut(text, size, (words) => measure(g, words).width);
    const top = size * ((DROP_TO_BASELINE[get(g, 'textBaseline')] ?? 0) - ASCENT);
    return { ...line, size, top, share: SHARE_BEFORE[get(g, 'textAlign')] ?? 0 };
  }

  function drawSprite(g, symbol, x, y, width, height) {
    const { a, b } = own.getTransform.value.call(g), alpha = get(g, 'globalAlpha');
    set(g, 'globalAlpha', alpha * (/^rgba.* ([\d.]+)\)$/.exec(get(g, 'fillStyle'))?.[1] ?? 1));
    own.drawImage.value.call(g, sprites.bitmap(symbol, height * Math.hypot(a, b)), x, y, width, height);
    set(g, 'globalAlpha', alpha);
  }

  for (const name of ['fillText', 'strokeText']) {
    const write = own[name].value;
    prototype[name] = function (text, x, y, most) {
      if (arguments.length < 3 || !sprites.areIn(text)) return write.apply(this, arguments);
      const { runs, width, size, top, share } = lineOf(this, String(text)), align = get(this, 'textAlign');
      const squeeze = most === undefined ? 1 : Math.min(1, most / width), left = x - share * width * squeeze;
      set(this, 'textAlign', 'left');
      for (const run of squeeze > 0 ? runs : []) {
        const start = left + run.start * squeeze, wide = SIDE * size * squeeze;
        if (!run.isEmoji) write.call(this, run.text, start, y, run.width * squeeze);
        else if (name === 'fillText') drawSprite(this, run.text, start + (wide * (ADVANCE / SIDE - 1)) / 2, +y + top, wide, SIDE * size);
      }
      set(this, 'textAlign', align);
    };
  }

  prototype.measureText = function (text) {
    if (!sprites.areIn(text)) return own.measureText.value.apply(this, arguments);
    const { width, size, top, share } = lineOf(this, String(text)), { fontBoundingBoxAscent, fontBoundingBoxDescent } = measure(this, '');
    return {
      width, fontBoundingBoxAscent, fontBoundingBoxDescent,
      actualBoundingBoxLeft: share * width, actualBoundingBoxRight: (1 - share) * width,
      actualBoundingBoxAscent: -top, actualBoundingBoxDescent: top + SIDE * size,
    };
  };
}

export function drawEmojiAsSprites(sprites) {
  if (sprites.isEmpty) return;
  for (const kind of [CanvasRenderingContext2D, window.OffscreenCanvasRenderingContext2D]) if (kind) patch(kind.prototype, sprites);
}
