// The outline of hills, peaks or towers.
import { pathOf } from "./layers.js";
import { scatter } from "./maths.js";
import { ACROSS } from "./settings.js";

export const SKYLINE_REPEAT = 1080;

/** It stands on `base`, and has `parts` tops in each repeat. With `block`, it is built of squares of that side. */
export function skyline(shape, base, height, parts, block = 0) {
  const width = SKYLINE_REPEAT / parts;
  const step = block || (shape === "towers" ? width / 4 : 13.5);
  const rise = (x) => {
    const along = (x % width) / width;
    const top = 0.2 + 0.45 * scatter((Math.floor(x / width) % parts) + height);
    if (shape === "towers") return 0.3 + 0.7 * scatter(Math.floor((x % SKYLINE_REPEAT) / (width / 4) + 0.01) + height);
    if (shape === "peaks") return 0.35 + top * (1 - Math.abs(2 * along - 1)) + 0.025 * scatter(x % SKYLINE_REPEAT);
    return 0.35 + top * 0.8 * Math.sin(along * Math.PI) ** 1.5;
  };
  return pathOf((path) => {
    path.moveTo(-20, base);
    for (let x = 0; x < SKYLINE_REPEAT + ACROSS + 2 * step; x += step) {
      const y = base - (block ? Math.round((height * rise(x)) / block) * block : height * rise(x));
      path.lineTo(x - 20, y);
      if (block || shape === "towers") path.lineTo(x - 20 + step, y);
    }
    path.lineTo(SKYLINE_REPEAT + ACROSS + 3 * step, base);
  });
}
