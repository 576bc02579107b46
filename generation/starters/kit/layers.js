// Backdrops are lists of paths that are made once, so that a frame costs a few calls however fine the pattern is.
import { ACROSS, DOWN } from "./settings.js";

export const filled = (style, path, dx = 0, dy = 0) => ({ style, path, dx, dy, width: 0 });
export const stroked = (style, width, path, dx = 0, dy = 0) => ({ style, path, dx, dy, width });

export function pathOf(build) {
  const path = new Path2D();
  build(path);
  return path;
}

export function addDisc(path, x, y, radius) {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
}

export function addLine(path, x, y, toX, toY) {
  path.moveTo(x, y);
  path.lineTo(toX, toY);
}

export const disc = (x, y, radius) => pathOf((path) => addDisc(path, x, y, radius));

// A pattern that scrolls repeats after this many units, and reaches that much past the stage.
export const REPEAT = 120;
export const band = (top, bottom) => pathOf((path) => path.rect(0, top, ACROSS + REPEAT, bottom - top));

/** One path of what `add(path, x, y, column, row)` puts at each point of a lattice. */
export const lattice = (stepX, stepY, top, bottom, add) =>
  pathOf((path) => {
    for (let y = top, row = 0; y < bottom; y += stepY, row++) {
      for (let x = 0, column = 0; x <= ACROSS + REPEAT; x += stepX, column++) add(path, x, y, column, row);
    }
  });

/** Every other wedge of a circle that is larger than the stage. */
export const rays = (x, y, count) =>
  pathOf((path) => {
    for (let ray = 0; ray < count; ray++) {
      path.moveTo(x, y);
      for (const turn of [ray / count, (ray + 0.5) / count]) {
        path.lineTo(x + (ACROSS + DOWN) * Math.cos(turn * 2 * Math.PI), y + (ACROSS + DOWN) * Math.sin(turn * 2 * Math.PI));
      }
    }
  });

export function fade(g, top, bottom, from, to) {
  const gradient = g.createLinearGradient(0, top, 0, bottom);
  gradient.addColorStop(0, from);
  gradient.addColorStop(1, to);
  return gradient;
}

/** `share` of the way from one colour to another. Only #rrggbb can be mixed; any other stays as it is. */
export function mix(from, to, share) {
  if (!/^(#[\da-f]{6}){2}$/i.test(from + to)) return from;
  const part = (color, at) => parseInt(color.slice(at, at + 2), 16);
  const parts = [1, 3, 5].map((at) => Math.round(part(from, at) * (1 - share) + part(to, at) * share));
  return `#${parts.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

export function drawLayers(g, layers, shift = 0) {
  for (const { style, path, width, dx, dy } of layers) {
    const moved = shift || dx || dy;
    if (moved) g.translate(dx - shift, dy);
    if (width) {
      g.strokeStyle = style;
      g.lineWidth = width;
      g.stroke(path);
    } else {
      g.fillStyle = style;
      g.fill(path);
    }
    if (moved) g.translate(shift - dx, -dy);
  }
}
