import { BINS, BIN_SIZE, ITEM_SIZE } from "./core.js";
import { box, circle, COLORS, drawBackdrop, heading, panel, ring, sprite } from "./kit.js";

export function render(g, ctx, item) {
  drawBackdrop(g, ctx);
  for (const { x, y, color, label, keys } of BINS) {
    const open = item.held && Math.hypot(item.x - x, item.y - y) < BIN_SIZE * 0.6;
    panel(g, x, y, BIN_SIZE - 8, BIN_SIZE, color);
    box(g, x, y - BIN_SIZE / 2 - (open ? 24 : 0), BIN_SIZE + 4, 22, 11, COLORS.ink);
    sprite(g, ctx.getImage(keys[0]), x, y - 14, 76);
    heading(g, label, x, y + 50, 26);
  }
  circle(g, item.x, item.y, ITEM_SIZE * 0.6, "#fff");
  ring(g, item.x, item.y, ITEM_SIZE * 0.6, item.life > 0.3 ? COLORS.good : COLORS.danger, 8, item.life);
  sprite(g, ctx.getImage(item.key), item.x, item.y, ITEM_SIZE * (item.held ? 1.05 : 0.9), 0.1 * Math.sin(ctx.time() / 200));
}
