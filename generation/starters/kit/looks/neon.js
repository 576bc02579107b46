// Neon: glowing tubes in the dark, over a grid. The glow is a wide, faint stroke, since a blur is slow.
import { addLine, band, disc, fade, filled, lattice, mix, pathOf, stroked } from "../layers.js";
import { scatter } from "../maths.js";
import { ACROSS, DOWN } from "../settings.js";
import { fillWith, strokeWith } from "../shapes.js";

const NIGHT = "#0b0722";
const tube = (color, path) => [stroked(`${color}30`, 10, path), stroked(color, 2.5, path)];
const specks = (bottom) =>
  lattice(110, 90, 10, bottom, (path, x, y) => path.rect(x + 90 * scatter(x + y * 3), y + 70 * scatter(x * 7 + y), 2.5, 2.5));
const floorGrid = (top) =>
  pathOf((path) => {
    for (let x = 0; x < ACROSS / 2; x += 34) {
      for (const side of x ? [-x, x] : [0]) addLine(path, ACROSS / 2 + side, top, ACROSS / 2 + side * 4, DOWN);
    }
    for (let row = 1; row < 7; row++) addLine(path, 0, top + (DOWN - top) * (row / 6) ** 2, ACROSS, top + (DOWN - top) * (row / 6) ** 2);
  });

export const neon = {
  font: ["italic bold", '"Avenir Next", "Segoe UI", Arial, "PingFang SC", "Microsoft YaHei", sans-serif'],
  colors: { back: NIGHT, panel: "#140e38", tile: "#271d63", ink: "#f2f4ff", soft: "#aeb2f2", accent: "#ff3ea5", good: "#2bffb0", danger: "#ff5a4d", onAccent: "#ffffff" },
  lettering: { fill: "#ffffff", strokes: [["#ff3ea530", 0.42], ["#ff3ea560", 0.24], ["#ff3ea5", 0.1]] },
  plate(g, x, y, width, height, color) {
    const light = color === "#140e38" ? "#35e0ff" : color;
    const alpha = g.globalAlpha;
    g.beginPath();
    g.roundRect(x - width / 2, y - height / 2, width, height, 12);
    fillWith(g, "#140e38");
    g.globalAlpha = alpha * 0.22;
    if (light === color) fillWith(g, color);
    strokeWith(g, light, 11);
    g.globalAlpha = alpha;
    strokeWith(g, light, 3);
  },
  backdrop: (g) => [
    filled(fade(g, 0, DOWN * 0.78, NIGHT, "#34125c"), band(0, DOWN * 0.78)),
    filled("#cfd6ff90", specks(DOWN * 0.65)),
    filled(NIGHT, band(DOWN * 0.78, DOWN)),
    stroked("#a63eff70", 1.5, floorGrid(DOWN * 0.78)),
    ...tube("#ff3ea5", pathOf((path) => addLine(path, 0, DOWN * 0.78, ACROSS, DOWN * 0.78))),
  ],
  outdoors: (g, { sky, horizon, glow, far, near, soil, sun, base, land }) => {
    const [farLand, nearLand] = [land(0), land(1)];
    const slats = pathOf((path) => [0, 1, 2, 3].forEach((at) => path.rect(sun.x - 80, sun.y + 6 + at * 18, 160, 3 + at * 2.5)));
    const night = fade(g, 0, base, mix(sky, NIGHT, 0.88), mix(horizon, "#45106b", 0.8));
    return {
      sky: [
        filled(night, band(0, base)),
        filled(fade(g, sun.y - 76, sun.y + 76, mix(glow, "#ffd34d", 0.6), "#ff3ea5"), disc(sun.x, sun.y, 76)),
        filled(night, slats),
      ],
      far: [filled(mix(far, "#1b0d45", 0.85), farLand), ...tube("#a63eff", farLand)],
      near: [filled(mix(near, NIGHT, 0.85), nearLand), ...tube("#2596d1", nearLand)],
      ground: [
        filled(mix(soil, NIGHT, 0.88), band(base, DOWN)),
        stroked("#ff3ea560", 1.5, lattice(60, 28, base, DOWN, (path, x, y) => path.rect(x, y, 60, 28))),
        ...tube("#ff3ea5", band(base, base)),
      ],
    };
  },
};
