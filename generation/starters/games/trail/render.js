import { ACCENT_COLOR, BACK_COLOR, CELL, LEVELS, PANEL_COLOR, TEXT, TILE_COLOR } from "./core.js";
import { box, circle, line, paragraph, sprite, text } from "./kit.js";

function drawCard(g, { phase, won, score }) {
  box(g, 270, 450, 440, 380, 32, PANEL_COLOR);
  paragraph(g, phase === "ready" ? TEXT.title : won ? TEXT.won : TEXT.lost, 270, 345, 380, 120, 52, ACCENT_COLOR);
  paragraph(g, phase === "ready" ? TEXT.help : `${TEXT.score} ${score}`, 270, 455, 380, 100, 26);
  box(g, 270, 565, 260, 66, 33, ACCENT_COLOR);
  text(g, TEXT.start, 270, 566, 28, PANEL_COLOR);
}

export function render(g, ctx, state) {
  const { tiles, trail } = state;
  const bee = trail[trail.length - 1];
  box(g, 270, 480, 540, 960, 0, BACK_COLOR);
  for (let i = 0; i < 4; i++) circle(g, i * 180, 990 - (i % 2) * 40, 150, "#8fd18a");
  if (state.phase !== "playing") return drawCard(g, state);
  for (const { x, y, kind } of tiles) box(g, x, y, CELL - 6, CELL - 6, 18, kind === "#" ? "#00000018" : TILE_COLOR);
  line(g, trail, ACCENT_COLOR, CELL * 0.36);
  for (const tile of tiles.filter((other) => !trail.includes(other))) {
    sprite(g, ctx.getImage(tile.kind === "#" ? "rock" : "flower"), tile.x, tile.y, CELL * 0.66);
  }
  sprite(g, ctx.getImage("bee"), bee.x, bee.y, CELL * 0.9, 0.15 * Math.sin(ctx.time() / 120));
  box(g, 270, 52, 510, 72, 24, PANEL_COLOR);
  text(g, `${TEXT.score} ${state.score}`, 120, 53, 28, ACCENT_COLOR);
  text(g, `${Math.ceil(state.leftMs / 1000)}`, 290, 53, 32);
  text(g, `${state.level + 1} / ${LEVELS.length}`, 450, 53, 28);
}
