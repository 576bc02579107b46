// Candy: round, glossy and bright.
import { addDisc, band, disc, fade, filled, lattice, mix, rays, stroked } from "../layers.js";
import { ACROSS, DOWN } from "../settings.js";
import { box } from "../shapes.js";

const icing = (y, radius) => lattice(60, 99, y, y + 1, (path, x) => addDisc(path, x, y, radius));

export const candy = {
  font: ["bold", 'ui-rounded, "Arial Rounded MT Bold", Verdana, "DejaVu Sans", "Yuanti SC", "PingFang SC", sans-serif'],
  colors: { back: "#ffcfe6", panel: "#fffafd", tile: "#f7b6d8", ink: "#5b2160", soft: "#8c4d92", accent: "#e8348a", good: "#129c72", danger: "#e8384b", onAccent: "#ffffff" },
  lettering: { fill: "#ffffff", strokes: [["#ffffff", 0.38], ["#e8348a", 0.24]], shadow: ["#8a1c6050", 0, 0.1] },
  plate(g, x, y, width, height, color) {
    const radius = Math.min(32, height / 2.4);
    box(g, x, y + 7, width, height, radius, color === "#fffafd" ? "#d98ac4" : color);
    box(g, x, y + 7, width, height, radius, "#5b216048");
    box(g, x, y, width, height, radius, color);
    if (color !== "#fffafd") box(g, x, y - height / 2 + 11, Math.max(0, width - 40), 9, 5, "#ffffff58");
  },
  backdrop: (g) => [
    filled(fade(g, 0, DOWN, "#d9c4ff", "#ffcfe0"), band(0, DOWN)),
    filled("#ffffff30", rays(ACROSS / 2, DOWN * 0.4, 10)),
    filled("#ffffff48", lattice(90, 78, 30, DOWN, (path, x, y, column, row) => addDisc(path, x + (row % 2) * 45, y, 7))),
    filled("#ffffff", icing(DOWN - 14, 40)),
    filled("#ff9ccb", icing(DOWN + 12, 38), -30),
  ],
  outdoors: (g, { sky, horizon, glow, far, near, soil, sun, base, land }) => {
    const [farLand, nearLand] = [land(0), land(1)];
    return {
      sky: [
        filled(fade(g, 0, base - 120, sky, horizon), band(0, base)),
        filled("#ffffff14", rays(sun.x, sun.y, 10)),
        filled("#ffffff30", disc(sun.x, sun.y, 72)),
        filled(glow, disc(sun.x, sun.y, 48)),
      ],
      far: [stroked("#ffffff90", 16, farLand), filled(far, farLand)],
      near: [stroked(mix(near, "#ffffff", 0.6), 20, nearLand), filled(near, nearLand)],
      ground: [
        filled(soil, band(base, DOWN)),
        filled(mix(soil, "#ffffff", 0.7), band(base, base + 16)),
        filled(mix(soil, "#ffffff", 0.7), lattice(30, 99, base, base + 1, (path, x) => addDisc(path, x, base + 16, 15))),
      ],
    };
  },
};
