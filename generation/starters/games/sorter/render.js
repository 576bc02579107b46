import {
  ACCENT_COLOR,
  BACK_COLOR,
  BINS,
  BIN_SIZE,
  DANGER_COLOR,
  ITEM_SIZE,
  PANEL_COLOR,
  TARGET,
  TEXT,
} from "./core.js";
import { box, circle, paragraph, ring, sprite, text } from "./kit.js";

function drawCard(g, { phase, won, score }) {
  box(g, 270, 450, 440, 380, 32, PANEL_COLOR);
  paragraph(g, phase === "ready" ? TEXT.title : won ? TEXT.won : TEXT.lost, 270, 345, 380, 120, 52, ACCENT_COLOR);
  paragraph(g, phase === "ready" ? TEXT.help : `${TEXT.score} ${score}`, 270, 455, 380, 100, 26);
  box(g, 270, 565, 260, 66, 33, ACCENT_COLOR);
  text(g, TEXT.start, 270, 566, 28, PANEL_COLOR);
}

export function render(g, ctx, state) {
  const { item } = state;
  box(g, 270, 480, 540, 960, 0, BACK_COLOR);
  for (let x = 45; x < 540; x += 90) box(g, x, 420, 45, 840, 0, "#ffffff50");
  box(g, 270, 900, 540, 120, 0, "#c98f5a");
  for (const { x, y, color, label, keys } of BINS) {
    const open = item.held && Math.hypot(item.x - x, item.y - y) < BIN_SIZE * 0.6;
    box(g, x, y, BIN_SIZE, BIN_SIZE, 22, color);
    box(g, x, y - BIN_SIZE / 2 - (open ? 24 : 0), BIN_SIZE + 8, 22, 11, PANEL_COLOR);
    sprite(g, ctx.getImage(keys[0]), x, y - 14, 76);
    text(g, label, x, y + 50, 26);
  }
  if (state.phase !== "playing") return drawCard(g, state);
  circle(g, item.x, item.y, ITEM_SIZE * 0.6, "#fff");
  ring(g, item.x, item.y, ITEM_SIZE * 0.6, item.life > 0.3 ? ACCENT_COLOR : DANGER_COLOR, 8, item.life);
  sprite(
    g,
    ctx.getImage(item.key),
    item.x,
    item.y,
    ITEM_SIZE * (item.held ? 1.05 : 0.9),
    0.1 * Math.sin(ctx.time() / 200),
  );
  box(g, 270, 52, 510, 72, 24, PANEL_COLOR);
  text(g, `${state.score} / ${TARGET}`, 100, 53, 32, ACCENT_COLOR);
  text(g, `${Math.ceil(state.leftMs / 1000)}`, 270, 53, 32);
  text(g, "♥".repeat(state.lives), 440, 53, 32, "#ff6b81");
}
