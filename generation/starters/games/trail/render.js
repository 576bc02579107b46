import { TILE_COLOR, TRAIL_COLOR } from "./core.js";
import { box, COLORS, drawBackdrop, line, sprite } from "./kit.js";

export function render(g, ctx, { grid: { cells, size }, open, trail }) {
  const bee = trail[trail.length - 1];
  drawBackdrop(g, ctx);
  for (const cell of cells) box(g, cell.x, cell.y, size - 6, size - 6, 18, open.includes(cell) ? TILE_COLOR : COLORS.tile);
  line(g, trail, TRAIL_COLOR, size * 0.36);
  for (const cell of cells.filter((other) => !trail.includes(other))) {
    sprite(g, ctx.getImage(open.includes(cell) ? "flower" : "rock"), cell.x, cell.y, size * 0.66);
  }
  sprite(g, ctx.getImage("bee"), bee.x, bee.y, size * 0.9, 0.15 * Math.sin(ctx.time() / 120));
}
