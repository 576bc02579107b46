// A comic: black outlines, hard shadows, rays and printed dots.
import { addDisc, band, disc, filled, lattice, mix, rays, stroked } from "../layers.js";
import { ACROSS, DOWN } from "../settings.js";
import { crooked, fillWith, strokeWith } from "../shapes.js";

const BLACK = "#16131c";
const inked = (color, path) => [filled(color, path), stroked(BLACK, 5, path)];
const halftone = (top, bottom) =>
  lattice(30, 22, top, bottom + 10, (path, x, y, column, row) => addDisc(path, x + (row % 2) * 15, y, 1.5 + (7 * (y - top)) / (bottom - top)));

export const comic = {
  font: ["italic bold", '"Avenir Next Condensed", "Arial Narrow", sans-serif-condensed, "PingFang SC", "Microsoft YaHei", sans-serif'],
  colors: { back: "#ffd93b", panel: "#ffffff", tile: "#bfe9ff", ink: BLACK, soft: "#4d4857", accent: "#1868dc", good: "#0e8f52", danger: "#e02438", onAccent: "#ffffff" },
  lettering: { fill: "#ffffff", strokes: [[BLACK, 0.22]], shadow: ["#e02438", 0.08, 0.1], corners: "miter" },
  plate(g, x, y, width, height, color) {
    crooked(g, x + 7, y + 8, width, height, -3);
    fillWith(g, BLACK);
    crooked(g, x, y, width, height, -3);
    fillWith(g, color);
    strokeWith(g, BLACK, 4);
  },
  backdrop: () => [
    filled("#ffd93b", band(0, DOWN)),
    filled("#ffe985", rays(ACROSS / 2, DOWN * 0.42, 14)),
    filled("#ff8a2b90", halftone(DOWN - 170, DOWN)),
  ],
  outdoors: (g, { sky, horizon, glow, far, near, soil, sun, base, land }) => ({
    sky: [
      filled(mix(sky, "#ffffff", 0.1), band(0, base)),
      filled(mix(sky, horizon, 0.4), rays(ACROSS / 2, base * 0.8, 14)),
      ...inked(mix(glow, "#ffd93b", 0.6), disc(sun.x, sun.y, 54)),
    ],
    far: inked(far, land(0)),
    near: inked(near, land(1)),
    ground: [filled(soil, band(base, DOWN)), filled("#16131c38", halftone(base + 16, DOWN)), filled(BLACK, band(base - 3, base + 5))],
  }),
};
