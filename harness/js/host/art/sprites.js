// The emoji that the build found in the game, as pictures, and where they stand in a line of text.
export const real = Object.getOwnPropertyDescriptors(CanvasRenderingContext2D.prototype);

// In ems. They are those of Noto's font, so a picture stands where that font's glyph would.
export const ADVANCE = 1.245;
export const SIDE = 1.174;
export const ASCENT = 0.927;
const RIGHT_TO_LEFT = /^[^a-z]*[\u0590-\u08ff]/i;

export const svgUrl = (svg) => `data:image/svg+xml,${encodeURIComponent(svg)}`;

/** Gives undefined for a picture that does not load. */
export const openImage = (src) => new Promise((resolve) => {
  const image = new Image();
  Object.assign(image, { onload: () => resolve(image), onerror: () => resolve(), src });
});

/** `drawings` has the SVG of each emoji, as the game spells it. */
export function createSprites(drawings) {
  const symbols = Object.keys(drawings).sort((a, b) => b.length - a.length);
  // An emoji that goes on, into a family or a skin tone, is another one.
  const pattern = new RegExp(`(${symbols.join('|').replace(/\*/g, '\\*')})\ufe0f?(?![\u200d\ufe0e\ufe0f\u{1f3fb}-\u{1f3ff}])`, 'u');
  const images = new Map(), bitmaps = new Map();

  return {
    isEmpty: !symbols.length,
    load: () => Promise.all(symbols.map(async (symbol) => images.set(symbol, await openImage(svgUrl(drawings[symbol]))))),
    image: (symbol) => images.get(symbol),
    areIn: (text) => symbols.length > 0 && pattern.test(text),

    /** Painting pixels costs a fraction of painting paths, so each size is painted once. */
    bitmap(symbol, pixels) {
      const side = 2 ** Math.min(9, Math.max(4, Math.ceil(Math.log2(pixels)) || 0)), key = side + symbol;
      if (!bitmaps.has(key)) {
        const canvas = Object.assign(document.createElement('canvas'), { width: side, height: side });
        if (images.get(symbol)) real.drawImage.value.call(canvas.getContext('2d'), images.get(symbol), 0, 0, side, side);
        bitmaps.set(key, canvas);
      }
      return bitmaps.get(key);
    },

    /** A line as runs of words and single emoji, each with its start and its width. */
    layOut(text, size, measure) {
      const runs = text.split(pattern).map((part, at) => ({ text: part, isEmoji: at % 2 === 1 })).filter((run) => run.text);
      let width = 0;
      for (const run of RIGHT_TO_LEFT.test(text) ? runs.reverse() : runs) {
        run.start = width;
        width += run.width = run.isEmoji ? ADVANCE * size : measure(run.text);
      }
      return { runs, width };
    },
  };
}
