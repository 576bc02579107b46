// What a text did to the pixels in its box, and what became of them.
const CHANGED = 12;
const PAINTED_OVER = 70;
const LINEAR = Float32Array.from({ length: 256 }, (_, at) => (at < 11 ? at / 3294.6 : ((at / 255 + 0.055) / 1.055) ** 2.4));

// WCAG's, with its 0.05 added, over the page's black.
const lightOf = (rgba, at) => 0.05 + ((0.2126 * LINEAR[rgba[at]] + 0.7152 * LINEAR[rgba[at + 1]] + 0.0722 * LINEAR[rgba[at + 2]]) * rgba[at + 3]) / 255;

function distance(one, other, at) {
  const first = one[at + 3] / 255, second = other[at + 3] / 255;
  const apart = (channel) => Math.abs(one[at + channel] * first - other[at + channel] * second);
  return Math.max(apart(0), apart(1), apart(2));
}

/** The contrast of a typical letter. Each strip of the box counts its best pixel, as a letter's edges are blurred. */
export function contrastOf(before, after, width, size) {
  const best = new Float32Array(Math.ceil(width / size)), strip = width / best.length;
  const [old, fresh] = [before, after].map((rgba) => new Uint32Array(rgba.buffer));
  for (let pixel = 0; pixel < old.length; pixel++) {
    if (old[pixel] === fresh[pixel]) continue;
    const ratio = lightOf(before, pixel * 4) / lightOf(after, pixel * 4), at = ((pixel % width) / strip) | 0;
    best[at] = Math.max(best[at], ratio, 1 / ratio);
  }
  const inked = best.filter(Boolean).sort();
  return inked[inked.length >> 2] ?? 1;
}

/** The share of a text's pixels that something later has hidden. */
export function coveredShare(before, after, last) {
  const [old, fresh] = [before, after].map((rgba) => new Uint32Array(rgba.buffer));
  let inked = 0, covered = 0;
  for (let pixel = 0; pixel < old.length; pixel++) {
    const strength = old[pixel] === fresh[pixel] ? 0 : distance(before, after, pixel * 4);
    if (strength < CHANGED) continue;
    inked++;
    if (distance(after, last, pixel * 4) > Math.min(PAINTED_OVER, strength * 0.7)) covered++;
  }
  return inked && covered / inked;
}
