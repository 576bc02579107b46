import {
  ACCENT_COLOR,
  BUTTONS,
  EARTH_COLOR,
  GRASS_COLOR,
  HERO_SIZE,
  PANEL_COLOR,
  PLATFORMS,
  SKY_COLOR,
  TEXT,
} from "./core.js";
import { box, circle, paragraph, sprite, text } from "./kit.js";

function drawCard(g, { phase, won, score }) {
  box(g, 270, 450, 440, 380, 32, PANEL_COLOR);
  paragraph(g, phase === "ready" ? TEXT.title : won ? TEXT.won : TEXT.lost, 270, 345, 380, 120, 52, ACCENT_COLOR);
  paragraph(g, phase === "ready" ? TEXT.help : `${TEXT.score} ${score}`, 270, 455, 380, 100, 26);
  box(g, 270, 565, 260, 66, 33, ACCENT_COLOR);
  text(g, TEXT.start, 270, 566, 28, PANEL_COLOR);
}

export function render(g, ctx, state) {
  const { hero, camera } = state;
  box(g, 270, 480, 540, 960, 0, SKY_COLOR);
  circle(g, 430, 210, 56, "#fff3b0");
  for (let i = 0; i < 5; i++) circle(g, i * 280 - camera * 0.25, 900 + (i % 2) * 70, 280, "#6fb9c9");
  for (const [left, top, width] of PLATFORMS) {
    box(g, left + width / 2 - camera, top + 36, width - 10, 64, 16, EARTH_COLOR);
    box(g, left + width / 2 - camera, top + 10, width, 22, 11, GRASS_COLOR);
  }
  const [homeLeft, homeTop] = PLATFORMS[PLATFORMS.length - 1];
  sprite(g, ctx.getImage("flag"), homeLeft + 70 - camera, homeTop - 38, 90);
  for (const { x, y } of state.prizes)
    sprite(g, ctx.getImage("prize"), x - camera, y - 34 + 5 * Math.sin(ctx.time() / 200), 54);
  sprite(g, ctx.getImage("hero"), hero.x - camera, hero.y - HERO_SIZE * 0.4, HERO_SIZE, hero.vy / 3000);
  if (state.phase !== "playing") return drawCard(g, state);
  for (const { x, y, code, label } of BUTTONS) {
    circle(g, x, y, 56, state.held[code] ? ACCENT_COLOR : PANEL_COLOR);
    text(g, label, x, y, 40);
  }
  box(g, 270, 52, 510, 72, 24, PANEL_COLOR);
  text(g, `${TEXT.score} ${state.score}`, 120, 53, 28, ACCENT_COLOR);
  text(g, `${Math.ceil(state.leftMs / 1000)}`, 460, 53, 32);
}
