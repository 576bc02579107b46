// The texts that the game draws: the distinct ones of a run, and those of the last frame with their places.
import { add, includes, list, min, record, round, slice, stringify, toText } from './builtins.js';

const MAX_TEXTS = 200;
const MAX_TEXTS_A_FRAME = 2000;
const NUMBERS = 9; // For each text: its transform, x, y and greatest width.

/** `onBad` is given a text that shows a mistake, such as "undefined". */
export function watchTexts(g, copyMatrix, onBad) {
  // These stay from frame to frame, so a text that is the same as the last one in its turn needs no second look.
  const words = list(), fonts = list(), aligns = list(), baselines = list();
  const numbers = new Float64Array(NUMBERS * MAX_TEXTS_A_FRAME);
  let count = 0, seen, distinct, placing;

  function check(text) {
    if (seen[text]) return;
    if (includes(text, 'NaN') || includes(text, 'undefined') || includes(text, '[object')) onBad(text);
    else if (distinct.length < MAX_TEXTS) {
      seen[text] = true;
      add(distinct, slice(text, 0, 300));
    }
  }

  function centre(at) {
    const start = at * NUMBERS, { font, textAlign, textBaseline } = g;
    g.font = fonts[at];
    g.textAlign = aligns[at];
    g.textBaseline = baselines[at];
    const size = g.measureText(words[at]);
    g.font = font;
    g.textAlign = textAlign;
    g.textBaseline = textBaseline;
    const squeeze = min(1, numbers[start + 8] / size.width) || 1;
    const x = numbers[start + 6] + (squeeze * (size.actualBoundingBoxRight - size.actualBoundingBoxLeft)) / 2;
    const y = numbers[start + 7] + (size.actualBoundingBoxDescent - size.actualBoundingBoxAscent) / 2;
    return record({
      x: round(numbers[start] * x + numbers[start + 2] * y + numbers[start + 4]),
      y: round(numbers[start + 1] * x + numbers[start + 3] * y + numbers[start + 5]),
    });
  }

  return record({
    check,
    distinct: () => distinct,
    beginFrame: () => (count = 0),

    restart(placesTexts) {
      words.length = count = 0;
      seen = record();
      distinct = list();
      placing = placesTexts;
    },

    note(given, x, y, width) {
      const text = typeof given === 'string' ? given : toText(given), start = count * NUMBERS;
      // An outline and its filling are one text.
      if (count && text === words[count - 1] && numbers[start - 3] === x && numbers[start - 2] === y && isSamePlace(start)) return;
      if (count >= words.length || text !== words[count]) check(text);
      if (count === MAX_TEXTS_A_FRAME - 1) return;
      words[count] = text;
      if (placing) {
        fonts[count] = g.font;
        aligns[count] = g.textAlign;
        baselines[count] = g.textBaseline;
        copyMatrix(numbers, start);
        numbers[start + 6] = x;
        numbers[start + 7] = y;
        numbers[start + 8] = width ?? Infinity;
      }
      count++;
    },

    lastFrame() {
      const shown = list();
      for (let at = 0; at < count; at++) add(shown, words[at]);
      return stringify(shown);
    },

    /** The centre of the text that is `wanted`, or else that contains it. Of several, the one on top. */
    find(wanted) {
      for (let at = count; at--; ) if (words[at] === wanted) return stringify(centre(at));
      for (let at = count; at--; ) if (includes(words[at], wanted)) return stringify(centre(at));
      return 'null';
    },
  });

  function isSamePlace(start) {
    copyMatrix(numbers, start);
    return numbers[start + 4] === numbers[start + 4 - NUMBERS] && numbers[start + 5] === numbers[start + 5 - NUMBERS];
  }
}
