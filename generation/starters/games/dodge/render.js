import { ACCENT_COLOR, DANGER_COLOR, GROUND_Y, HAZARD_SIZE, HERO_SIZE } from "./core.js";
import { box, circle, drawBackdrop, ring, sprite, squash } from "./kit.js";

export function render(g, ctx, round, { hero, waves }) {
  drawBackdrop(g, ctx);
  for (const { hazards, bonus } of waves) {
    for (const { x, y } of hazards) {
      for (const side of [-1, 0, 1]) box(g, x + side * 18, y - HAZARD_SIZE * 0.85, 4, side ? 30 : 48, 2, "#ffffff50");
      circle(g, x, y, HAZARD_SIZE / 2, "#ffffff38");
      ring(g, x, y, HAZARD_SIZE / 2, DANGER_COLOR, 5);
      sprite(g, ctx.getImage("hazard"), x, y, HAZARD_SIZE * 0.88, 0.3 * Math.sin(y / 70 + x));
    }
    if (bonus) {
      circle(g, bonus.x, bonus.y, 37, ACCENT_COLOR);
      circle(g, bonus.x, bonus.y, 32, "#ffffffd0");
      sprite(g, ctx.getImage("item"), bonus.x, bonus.y, 54);
    }
  }
  box(g, hero.x, GROUND_Y + 6, HERO_SIZE * 0.8, 14, 7, "#00000030");
  sprite(
    g,
    ctx.getImage("hero"),
    hero.x,
    hero.y + 3 * Math.sin(ctx.time() / 160),
    HERO_SIZE,
    hero.lean * 2,
    squash(ctx, round.scoredAt),
  );
}
