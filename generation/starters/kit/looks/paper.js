// Cut paper: torn layers that cast shadows, and strips of tape.
import { addLine, band, disc, filled, lattice, mix, stroked } from "../layers.js";
import { ACROSS, DOWN } from "../settings.js";
import { crooked, fillWith } from "../shapes.js";
import { skyline } from "../skyline.js";

const cutOut = (color, path) => [filled("#3c241030", path, 3, -8), filled("#fffaf0", path, -2, -4), filled(color, path)];
const squares = (bottom) =>
  lattice(30, 30, 0, bottom, (path, x, y, column, row) => {
    if (!row) addLine(path, x, 0, x, bottom);
    if (!column) addLine(path, 0, y, ACROSS, y);
  });

export const paper = {
  font: ["bold", 'Rockwell, "American Typewriter", Georgia, "DejaVu Serif", "Songti SC", serif'],
  colors: { back: "#ecdcb8", panel: "#fffaf0", tile: "#dcc497", ink: "#43302b", soft: "#755d50", accent: "#d9502f", good: "#35855a", danger: "#bf2f48", onAccent: "#fffaf0" },
  lettering: { fill: "#d9502f", strokes: [["#fffaf0", 0.26]], shadow: ["#3c241048", 0.05, 0.09] },
  plate(g, x, y, width, height, color) {
    crooked(g, x + 3, y + 5, width, height, 4);
    fillWith(g, "#3c241038");
    crooked(g, x, y, width, height, 4);
    fillWith(g, color);
    if (height < 110 || width < 240) return;
    crooked(g, x, y - height / 2 - 2, 96, 22, -4);
    fillWith(g, "#f2c14ec0");
  },
  backdrop: () => [
    filled("#ecdcb8", band(0, DOWN)),
    stroked("#b8996226", 1.5, squares(DOWN)),
    ...cutOut("#a9c8b0", skyline("hills", DOWN + 10, DOWN * 0.2, 4)),
    ...cutOut("#e8b071", skyline("hills", DOWN + 10, DOWN * 0.11, 5)),
  ],
  outdoors: (g, { sky, horizon, glow, far, near, soil, sun, base, land }) => ({
    sky: [
      filled(mix(sky, "#f3e6c8", 0.42), band(0, base)),
      stroked("#fffaf022", 1.5, squares(base)),
      filled("#3c241028", disc(sun.x + 3, sun.y + 6, 62)),
      filled(mix(glow, "#f2b33d", 0.6), disc(sun.x, sun.y, 62)),
      filled(glow, disc(sun.x, sun.y, 44)),
      ...cutOut(mix(horizon, "#f3e6c8", 0.4), skyline("hills", base, base * 0.62, 3)),
    ],
    far: cutOut(mix(far, "#e6d3aa", 0.25), land(0)),
    near: cutOut(mix(near, "#e6d3aa", 0.15), land(1)),
    ground: [
      ...cutOut(mix(soil, "#b98f5a", 0.25), band(base, DOWN + 10)),
      stroked("#fffaf090", 3, lattice(24, 99, base + 16, base + 17, (path, x, y) => addLine(path, x, y, x + 12, y))),
    ],
  }),
};
