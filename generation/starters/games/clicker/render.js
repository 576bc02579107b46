import { ACCENT_COLOR, DANGER_COLOR, TARGET_SIZE } from "./core.js";
import { circle, drawBackdrop, ring, sprite } from "./kit.js";

export function render(g, ctx, round, { bubbles }) {
  drawBackdrop(g, ctx);
  for (const { x, y, decoy, life } of bubbles) {
    const size = TARGET_SIZE * Math.min(1, (1 - life) * 14, life * 12);
    circle(g, x, y, size / 2, decoy ? "#30102070" : "#ffffffb0");
    ring(g, x, y, size / 2, decoy ? DANGER_COLOR : ACCENT_COLOR, 7, decoy ? 1 : life);
    sprite(g, ctx.getImage(decoy ? "hazard" : "item"), x, y, size * 0.8, 0.2 * Math.sin(life * 14));
  }
}
