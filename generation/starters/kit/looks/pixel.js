// Pixels: square corners, bevels and dithered bands.
import { band, filled, lattice, mix, pathOf } from "../layers.js";
import { DOWN } from "../settings.js";
import { box } from "../shapes.js";

const notched = (g, x, y, width, height, color) => {
  box(g, x, y, width - 10, height, 0, color);
  box(g, x, y, width, height - 10, 0, color);
};
const dithered = (from, to, bottom) =>
  [0, 1, 2, 3, 4].flatMap((at) => {
    const [color, top] = [mix(from, to, at / 4), Math.round((bottom * at) / 5)];
    const checks = lattice(20, 10, top - 20, top, (path, x, y, column, row) => path.rect(x + (row % 2 ? 0 : 10), y, 10, 10));
    return [filled(color, band(top, Math.round((bottom * (at + 1)) / 5) + 1)), ...(at ? [filled(color, checks)] : [])];
  });
const bricks = (color, top) => [
  filled(mix(color, "#14162b", 0.5), band(top, DOWN)),
  filled(color, lattice(60, 30, top + 4, DOWN, (path, x, y, column, row) => path.rect(x - (row % 2) * 30, y, 56, 26))),
];

export const pixel = {
  font: ["bold", 'Menlo, Consolas, "DejaVu Sans Mono", SimHei, monospace'],
  colors: { back: "#27336b", panel: "#181a30", tile: "#3a4f9e", ink: "#f6f6f0", soft: "#a3bad1", accent: "#ffc857", good: "#97e868", danger: "#ff7a66", onAccent: "#181a30" },
  lettering: { fill: "#ffc857", strokes: [["#181a30", 0.26], ["#ffc857", 0.06]], shadow: ["#b8344f", 0, 0.12], corners: "miter" },
  plate(g, x, y, width, height, color) {
    notched(g, x, y, width + 8, height + 8, "#0b0c18");
    if (color === "#181a30") {
      notched(g, x, y, width, height, "#f6f6f0");
      return notched(g, x, y, width - 8, height - 8, color);
    }
    notched(g, x, y, width, height, color);
    box(g, x, y - height / 2 + 7, width - 20, 5, 0, "#ffffff80");
    box(g, x, y + height / 2 - 4, width - 10, 8, 0, "#00000040");
  },
  backdrop: () => [...dithered("#1b2050", "#4d4fa6", DOWN), ...bricks("#5d4a7d", DOWN - 64)],
  outdoors: (g, { sky, horizon, glow, far, near, soil, sun, base, land }) => {
    const [farLand, nearLand] = [land(0, 18), land(1, 18)];
    const sunPath = pathOf((path) => [[54, 108], [90, 90], [108, 54]].forEach(([w, h]) => path.rect(sun.x - w / 2, sun.y - h / 2, w, h)));
    return {
      sky: [...dithered(sky, horizon, base), filled(glow, sunPath)],
      far: [filled(mix(far, "#ffffff", 0.35), farLand, 0, -6), filled(far, farLand)],
      near: [filled("#181a30", nearLand, 0, -5), filled(near, nearLand)],
      ground: [
        ...bricks(mix(soil, "#a8603a", 0.55), base + 14),
        filled("#181a30", band(base - 4, base + 20)),
        filled(mix(soil, "#ffffff", 0.2), band(base, base + 15)),
      ],
    };
  },
};
