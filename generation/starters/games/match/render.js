import { ACCENT_COLOR, BOARDS, CARD_COLOR, PANEL_COLOR } from "./core.js";
import { box, circle, sprite, text } from "./draw.js";
import { drawScenery } from "./scenery.js";
import { drawScreens } from "./screens.js";

function drawCard(g, ctx, { x, y, key, matched, turn }, width, height) {
  const facing = Math.abs(turn * 2 - 1);
  box(g, x, y + 6, width * facing, height, 16, "#00000038");
  box(g, x, y, width * facing, height, 16, matched ? ACCENT_COLOR : CARD_COLOR);
  if (turn < 0.5 || matched)
    box(g, x, y, (width - 12) * facing, height - 12, 11, turn < 0.5 ? PANEL_COLOR : CARD_COLOR);
  if (turn < 0.5) text(g, "?", x, y + 3, Math.round(width * 0.5), ACCENT_COLOR, width * facing + 1);
  else sprite(g, ctx.getImage(key), x, y, width * 0.82 * facing, matched ? 0.1 * Math.sin(ctx.time() / 200 + x) : 0);
}

export function render(g, ctx, round, { board, cards, cell, rowHeight }) {
  drawScenery(g, ctx);
  if (round.phase === "playing") {
    for (const card of cards) drawCard(g, ctx, card, cell - 14, rowHeight - 16);
    box(g, 270, 900, BOARDS.length * 34 + 14, 40, 20, PANEL_COLOR);
    BOARDS.forEach((_, i) =>
      circle(g, 270 + (i - (BOARDS.length - 1) / 2) * 34, 900, 10, i <= board ? ACCENT_COLOR : "#ffffff30"),
    );
  }
  drawScreens(g, ctx, round, ["face1", "face2", "face3"]);
}
