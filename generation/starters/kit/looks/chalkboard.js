// A chalkboard: wobbly outlines, smudges, doodles and a wooden frame.
import { addDisc, addLine, band, disc, filled, lattice, mix, pathOf, stroked } from "../layers.js";
import { scatter } from "../maths.js";
import { ACROSS, DOWN } from "../settings.js";
import { crooked, fillWith, strokeWith } from "../shapes.js";

const SLATE = "#26493c";
const chalked = (color, path) => [stroked(mix(color, "#f6f4ea", 0.6), 3, path), stroked("#f6f4ea40", 2, path, 3, 4)];
const smudges = () =>
  pathOf((path) => {
    for (let x = 60; x < ACROSS; x += 380) {
      for (let y = 170; y < DOWN; y += 330) addLine(path, x, y + 70 * scatter(x + y), x + 260, y - 90 * scatter(x * 3 + y));
    }
  });
const doodles = () =>
  lattice(170, 160, 40, DOWN - 60, (path, left, top, column, row) => {
    const [x, y] = [left + 110 * scatter(left + top), top + 80 * scatter(left * 3 + top)];
    if ((column + row) % 3 === 0) return addDisc(path, x, y, 16);
    const corners = (column + row) % 3 === 1 ? 5 : 3;
    path.moveTo(x, y - 20);
    for (let at = 1; at <= corners; at++) path.lineTo(x + 20 * Math.sin((at * 4 * Math.PI) / corners), y - 20 * Math.cos((at * 4 * Math.PI) / corners));
  });

export const chalkboard = {
  font: ["normal", '"Chalkboard SE", "Segoe Print", "Comic Sans MS", "DejaVu Sans", "Kaiti SC", KaiTi, cursive'],
  colors: { back: SLATE, panel: "#1e3b30", tile: "#3c6a57", ink: "#f6f4ea", soft: "#bcd2c5", accent: "#ffe37a", good: "#8ff0a0", danger: "#ff9494", onAccent: "#ffffff" },
  lettering: { fill: "#ffe9a0", strokes: [[SLATE, 0.22], ["#ffe9a070", 0.07]] },
  plate(g, x, y, width, height, color) {
    const chalk = color === "#1e3b30" ? "#f6f4ea" : color;
    const alpha = g.globalAlpha;
    crooked(g, x, y, width, height, 3);
    fillWith(g, "#1e3b30");
    strokeWith(g, chalk, 3);
    crooked(g, x, y, width - 4, height - 4, -4);
    g.globalAlpha = alpha * 0.22;
    if (chalk === color) fillWith(g, color);
    strokeWith(g, chalk, 4);
    g.globalAlpha = alpha;
  },
  backdrop: () => {
    const frame = pathOf((path) => path.rect(0, 0, ACROSS, DOWN));
    return [
      filled(SLATE, band(0, DOWN)),
      stroked("#ffffff07", 110, smudges()),
      stroked("#f6f4ea1c", 2.5, doodles()),
      stroked("#00000038", 28, frame),
      stroked("#b5824a", 20, frame),
      filled("#8f6234", band(DOWN - 18, DOWN)),
      stroked("#f6f4ea", 8, pathOf((path) => addLine(path, ACROSS - 130, DOWN - 22, ACROSS - 84, DOWN - 22))),
      stroked("#ff9494", 8, pathOf((path) => addLine(path, ACROSS - 66, DOWN - 22, ACROSS - 40, DOWN - 22))),
    ];
  },
  outdoors: (g, { sky, horizon, glow, far, near, soil, sun, base, land }) => {
    const [farLand, nearLand] = [land(0), land(1)];
    const shine = pathOf((path) => {
      for (let turn = 0; turn < 6.2; turn += Math.PI / 6) {
        addLine(path, sun.x + 56 * Math.cos(turn), sun.y + 56 * Math.sin(turn), sun.x + 76 * Math.cos(turn), sun.y + 76 * Math.sin(turn));
      }
    });
    return {
      sky: [
        filled(mix(sky, SLATE, 0.92), band(0, base)),
        stroked(mix(mix(horizon, SLATE, 0.9), SLATE, 0.4), 110, smudges()),
        ...chalked(glow, disc(sun.x, sun.y, 44)),
        stroked("#ffe37a", 3, shine),
      ],
      far: [filled(mix(far, SLATE, 0.86), farLand), ...chalked(far, farLand)],
      near: [filled(mix(near, SLATE, 0.78), nearLand), ...chalked(near, nearLand)],
      ground: [
        filled(SLATE, band(base, DOWN)),
        stroked(mix(mix(soil, "#f6f4ea", 0.5), SLATE, 0.5), 2.5, lattice(20, 999, base, base + 1, (path, x) => addLine(path, x, base + 8, x - 24, base + 56))),
        ...chalked("#f6f4ea", band(base, base)),
        filled("#b5824a", band(DOWN - 18, DOWN)),
      ],
    };
  },
};
