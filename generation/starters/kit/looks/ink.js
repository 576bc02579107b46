// Ink wash: rice paper, grey mountains in mist, brush strokes and a red sun.
import { addLine, band, disc, fade, filled, lattice, mix, stroked } from "../layers.js";
import { scatter } from "../maths.js";
import { ACROSS, DOWN } from "../settings.js";
import { box, fillWith, strokeWith } from "../shapes.js";
import { skyline } from "../skyline.js";

const RICE = "#f2ead8";
const BRISTLES = [0.5, 0, 0.9, 0.15, 1, 0.3, 0.75, 0.1, 0.6];
const wash = (g, color, path, top, bottom) => filled(fade(g, top, bottom, color, RICE), path);
const fibres = () =>
  lattice(95, 70, 0, DOWN, (path, x, y) => {
    const [left, top] = [x + 80 * scatter(x + y * 3), y + 60 * scatter(x * 7 + y)];
    addLine(path, left, top, left + 18, top + 14 * scatter(left) - 7);
  });

export const ink = {
  font: ["bold", '"Palatino Linotype", Palatino, "Times New Roman", "Kaiti SC", STKaiti, KaiTi, serif'],
  colors: { back: RICE, panel: "#fbf6ea", tile: "#d9cfb6", ink: "#23201d", soft: "#655d53", accent: "#2b2825", good: "#3b6e55", danger: "#b5322a", onAccent: "#fbf6ea" },
  lettering: { fill: "#1c1a18", strokes: [[`${RICE}c0`, 0.2], ["#1c1a18", 0.03]] },
  plate(g, x, y, width, height, color) {
    if (color === "#fbf6ea") {
      box(g, x, y, width, height, 0, color);
      for (const [inset, weight] of [[0, 3], [6, 1]]) {
        g.beginPath();
        g.rect(x - width / 2 + inset, y - height / 2 + inset, width - 2 * inset, height - 2 * inset);
        strokeWith(g, "#3a3530", weight);
      }
      return box(g, x + width / 2 - 3, y + height / 2 - 3, 14, 14, 2, "#b5322a");
    }
    const [left, top, fray] = [x - width / 2, y - height / 2, Math.min(16, width / 8)];
    g.beginPath();
    g.moveTo(left + fray, top + height);
    g.bezierCurveTo(left - fray / 2, top + height, left - fray / 2, top + 4, left + fray / 2, top + 3);
    g.quadraticCurveTo(x, top - 4, left + width - fray, top + 2);
    BRISTLES.forEach((reach, at) => g.lineTo(left + width + fray * (reach * 1.4 - 1), top + (height * (at + 0.5)) / 9));
    g.quadraticCurveTo(x, top + height - 6, left + fray, top + height);
    fillWith(g, color);
  },
  backdrop: (g) => [
    filled(RICE, band(0, DOWN)),
    filled("#c8433238", disc(ACROSS * 0.82, DOWN * 0.24, 58)),
    wash(g, "#bdbab0", skyline("peaks", DOWN, DOWN * 0.46, 4), DOWN * 0.55, DOWN * 0.9),
    wash(g, "#8b8b84", skyline("hills", DOWN, DOWN * 0.24, 5), DOWN * 0.78, DOWN),
    stroked("#8a7a5a24", 1, fibres()),
  ],
  outdoors: (g, { sky, horizon, glow, far, near, soil, sun, base, land }) => {
    const nearLand = land(1);
    return {
      sky: [
        filled(fade(g, 0, base * 0.7, mix(sky, "#ebe2cc", 0.93), mix(horizon, RICE, 0.94)), band(0, base)),
        stroked("#8a7a5a24", 1, fibres()),
        filled(mix(glow, "#c83a2a", 0.88), disc(sun.x, sun.y, 52)),
        wash(g, "#c9c6bb", skyline("peaks", base, base * 0.66, 3), base * 0.36, base * 0.78),
      ],
      far: [wash(g, mix(far, "#8a8d88", 0.8), land(0), base * 0.62, base * 0.94)],
      near: [wash(g, mix(near, "#3c403e", 0.8), nearLand, base * 0.76, base), stroked("#23201d70", 2, nearLand)],
      ground: [
        filled(mix(soil, "#ddd2b8", 0.85), band(base, DOWN)),
        filled("#23201d", band(base - 1, base + 5)),
        stroked("#23201d50", 2, lattice(120, 26, base + 22, DOWN, (path, x, y) => addLine(path, x + 60 * scatter(y), y, x + 60 * scatter(y) + 44, y))),
      ],
    };
  },
};
