// Measures one picture of the game's own drawing, as it looks over the page's black.
import { abs, imul, max, min, record, round } from './builtins.js';

const BRIGHT = 80;
const ENOUGH_BRIGHT = 51;
const CONTRAST = 24;
const RAYS = 16;
const REACH = 160;
const NEAR = 12;
const THICK = 4; // Thinner lines are taken for a grid or a texture, unless they ring the point.
const STAGE_EDGE = 40;
const FIGURE_WIDTH = 100;
const COS = Array.from({ length: RAYS }, (_, ray) => Math.cos((ray * 2 * Math.PI) / RAYS));
const SIN = Array.from({ length: RAYS }, (_, ray) => Math.sin((ray * 2 * Math.PI) / RAYS));

function overBlack(pixel) {
  const alpha = pixel >>> 24;
  if (alpha === 255) return pixel & 0xffffff;
  return ((pixel & 255) * alpha / 255) | (((pixel >> 8 & 255) * alpha / 255) << 8) | (((pixel >> 16 & 255) * alpha / 255) << 16);
}

const contrast = (a, b) => max(abs((a & 255) - (b & 255)), abs((a >> 8 & 255) - (b >> 8 & 255)), abs((a >> 16) - (b >> 16)));

/** Given its multiplication as an argument, this loop compiles to one that is twice as fast. */
function hashPixels(pixels, count, multiply) {
  let hash = 0;
  for (let at = 0; at < count; at++) hash = multiply((hash << 5 | hash >>> 27) ^ pixels[at], 0x9e3779b1);
  return hash;
}

export function measure({ width, height, pixels }) {
  const count = width * height, first = overBlack(pixels[0]);
  let flat = true, bright = 0;
  for (let at = 0; at < count && (flat || bright < ENOUGH_BRIGHT); at++) {
    const colour = overBlack(pixels[at]);
    if (colour !== first) flat = false;
    if (contrast(colour, 0) > BRIGHT) bright++;
  }
  return record({ picture: hashPixels(pixels, count, imul), flat, bright });
}

/** How far the colour at (x, y) reaches along a ray before `thickness` pixels of another; 0 if it never ends. */
function reach({ width, height, pixels }, x, y, ray, thickness) {
  const colour = overBlack(pixels[y * width + x]);
  let run = 0;
  for (let distance = 1; distance <= REACH; distance++) {
    const px = round(x + COS[ray] * distance), py = round(y + SIN[ray] * distance);
    if (px < 0 || py < 0 || px >= width || py >= height) return distance <= STAGE_EDGE ? distance : 0;
    run = contrast(colour, overBlack(pixels[py * width + px])) > CONTRAST ? run + 1 : 0;
    if (run === thickness) return distance;
  }
  return 0;
}

/** Is (x, y) in a patch of colour that ends on nearly all sides, and is no band running across the scene? */
function inPatch(picture, x, y) {
  if (x < 0 || y < 0 || x >= picture.width || y >= picture.height) return false;
  let open = 0, stands = false;
  for (let ray = 0; ray < RAYS / 2; ray++) {
    const down = reach(picture, x, y, ray, THICK), up = reach(picture, x, y, ray + RAYS / 2, THICK);
    // The first pair is level. A silhouette may merge with the ground that it stands on.
    if (ray === 0) stands = down > 0 && up > 0 && down + up < FIGURE_WIDTH && reach(picture, x, y, RAYS * 0.75, THICK) > NEAR + THICK;
    open += (!down && !stands) + !up;
    if (down + up === 0 || open > 2) return false;
  }
  return true;
}

/** Is (x, y) inside a thin outline? A cell of a grid is none: it is not round, and its sides run on. */
function inOutline(picture, x, y) {
  let nearest = REACH, farthest = 0;
  for (let ray = 0; ray < RAYS; ray++) {
    const distance = reach(picture, x, y, ray, 1);
    nearest = min(nearest, distance);
    farthest = max(farthest, distance);
  }
  if (nearest <= THICK) return false;
  if (farthest < nearest * 1.25) return true;
  for (let ray = 0; ray < RAYS; ray += RAYS / 4) {
    const distance = reach(picture, x, y, ray, 1);
    if (!inPatch(picture, round(x + COS[ray] * distance), round(y + SIN[ray] * distance))) return false;
  }
  return true;
}

/** A view may give a thing's centre, corner or feet, so the points around it count too; one alone may be a star. */
export function standsOut(picture, x, y) {
  if (inPatch(picture, x, y) || inOutline(picture, x, y)) return true;
  let patches = 0;
  for (let dy = -NEAR; dy <= NEAR; dy += 4) {
    for (let dx = -NEAR; dx <= NEAR; dx += 4) {
      if (inPatch(picture, x + dx, y + dy) && ++patches === 3) return true;
    }
  }
  return false;
}
