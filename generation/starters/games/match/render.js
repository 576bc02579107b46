import { ACCENT_COLOR, BOARDS, CARD_COLOR } from "./core.js";
import { box, circle, COLORS, drawBackdrop, sprite, text } from "./kit.js";

function drawCard(g, ctx, { x, y, key, matched, turn }, width, height) {
  const facing = Math.abs(turn * 2 - 1);
  box(g, x, y + 6, width * facing, height, 16, "#00000038");
  box(g, x, y, width * facing, height, 16, matched ? ACCENT_COLOR : turn < 0.5 ? COLORS.accent : CARD_COLOR);
  if (turn < 0.5 || matched)
    box(g, x, y, (width - 12) * facing, height - 12, 11, turn < 0.5 ? COLORS.panel : CARD_COLOR);
  if (turn < 0.5) text(g, "?", x, y + 3, Math.round(width * 0.5), COLORS.accent, width * facing + 1);
  else sprite(g, ctx.getImage(key), x, y, width * 0.82 * facing, matched ? 0.1 * Math.sin(ctx.time() / 200 + x) : 0);
}

export function render(g, ctx, round, { board, cards, cell, rowHeight }) {
  drawBackdrop(g, ctx);
  for (const card of cards) drawCard(g, ctx, card, cell - 14, rowHeight - 16);
  box(g, 270, 900, BOARDS.length * 34 + 14, 40, 20, COLORS.panel);
  BOARDS.forEach((_, i) =>
    circle(g, 270 + (i - (BOARDS.length - 1) / 2) * 34, 900, 10, i <= board ? COLORS.accent : COLORS.tile),
  );
}
