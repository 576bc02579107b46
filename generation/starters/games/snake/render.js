import { ACCENT_COLOR, BOARD, BODY_COLORS } from "./core.js";
import { box, circle, COLORS, drawBackdrop, line, pulse, ring, sprite } from "./kit.js";

const { left, top, cell, columns, rows } = BOARD;
export const centre = ([column, row]) => ({ x: left + (column + 0.5) * cell, y: top + (row + 0.5) * cell });

const CHECKS = new Path2D();
for (let i = 0; i < columns * rows; i++) {
  const [column, row] = [i % columns, Math.floor(i / columns)];
  if ((column + row) % 2) CHECKS.rect(left + column * cell, top + row * cell, cell, cell);
}

function drawBoard(g, ctx, round, { body, before, glide, heading, food }) {
  g.globalAlpha = 0.8;
  box(g, left + (columns * cell) / 2, top + (rows * cell) / 2, columns * cell + 14, rows * cell + 14, 18, COLORS.panel);
  g.globalAlpha = 1;
  g.fillStyle = "#88888822";
  g.fill(CHECKS);
  const { x, y } = centre(food);
  circle(g, x, y, cell * 0.56, "#ffffff50");
  ring(g, x, y, cell * 0.56, ACCENT_COLOR, 4);
  sprite(g, ctx.getImage("item"), x, y, cell * (0.92 + 0.08 * Math.sin(ctx.time() / 150)));
  const parts = body.map((to, i) =>
    centre(to.map((value, axis) => value + ((before[i] ?? to)[axis] - value) * (1 - glide))),
  );
  line(g, [parts[0], ...body.slice(1).map(centre), parts[parts.length - 1]], BODY_COLORS[0], cell * 0.74);
  for (const part of parts.slice(1)) circle(g, part.x, part.y, cell * 0.2, BODY_COLORS[1]);
  sprite(
    g,
    ctx.getImage("hero"),
    parts[0].x,
    parts[0].y,
    cell * (1.4 + 0.4 * pulse(ctx, round.scoredAt)),
    0.25 * heading[0],
  );
}

export function render(g, ctx, round, state) {
  drawBackdrop(g, ctx);
  drawBoard(g, ctx, round, state);
}
