import { FLOOR_COLOR, WALL_COLOR } from "./core.js";
import { box, circle, COLORS, drawBackdrop, panel, ring, sprite, squash } from "./kit.js";

function drawBoard(g, ctx, { size, cells, cell: cellAt }) {
  const [first, last] = [cells[0], cells[cells.length - 1]];
  const [x, y] = [(first.x + last.x) / 2, (first.y + last.y) / 2];
  const [width, height] = [last.x - first.x + size, last.y - first.y + size];
  panel(g, x, y, width + 26, height + 26);
  box(g, x, y, width, height, 0, WALL_COLOR);
  for (const cell of cells) {
    if (cell.wall) {
      box(g, cell.x, cell.y + size / 2 - 5, size - 4, 8, 0, "#00000024");
      box(g, cell.x, cell.y - 4, size - 4, size - 12, 0, "#ffffff24");
      if ((cell.col * 3 + cell.row * 2) % 7 === 0) sprite(g, ctx.getImage("plant"), cell.x, cell.y, size * 0.45);
      continue;
    }
    box(g, cell.x, cell.y, size + 1, size + 1, 0, FLOOR_COLOR);
    if ((cell.col + cell.row) % 2) box(g, cell.x, cell.y, size, size, 0, "#00000010");
    if (cellAt(cell.col, cell.row - 1)?.wall) box(g, cell.x, cell.y - size / 2 + 5, size, 10, 0, "#00000038");
    if (!cell.goal) continue;
    ring(g, cell.x, cell.y, size * 0.3, "#e0452f", 5);
    circle(g, cell.x, cell.y, size * 0.11, "#e0452f");
  }
}

export function render(g, ctx, { grid, hero, crates, movedAt }) {
  drawBackdrop(g, ctx);
  drawBoard(g, ctx, grid);
  for (const { x, y, cell } of crates) {
    if (cell.goal) box(g, x, y, grid.size - 4, grid.size - 4, 12, COLORS.gold);
    sprite(g, ctx.getImage("item"), x, y, grid.size * 0.88);
  }
  sprite(g, ctx.getImage("hero"), hero.x, hero.y, grid.size * 0.95, 0.06 * Math.sin(ctx.time() / 300), squash(ctx, movedAt));
}
