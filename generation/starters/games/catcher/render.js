import { ACCENT_COLOR, DANGER_COLOR, GROUND_Y, HERO_SIZE, ITEM_SIZE } from "./core.js";
import { box, circle, drawBackdrop, ring, sprite, squash } from "./kit.js";

export function render(g, ctx, round, { hero, items, hazards }) {
  drawBackdrop(g, ctx);
  for (const { x, y, golden } of items) {
    circle(g, x, y, ITEM_SIZE * 0.58, golden ? ACCENT_COLOR : "#ffffff70");
    sprite(g, ctx.getImage("item"), x, y, ITEM_SIZE, 0.4 * Math.sin(y / 60));
  }
  for (const { x, y } of hazards) {
    ring(g, x, y, ITEM_SIZE * 0.56, DANGER_COLOR, 5);
    sprite(g, ctx.getImage("hazard"), x, y, ITEM_SIZE * 0.9, y / 120);
  }
  box(g, hero.x, GROUND_Y + 6, HERO_SIZE * 0.8, 16, 8, "#00000030");
  sprite(g, ctx.getImage("hero"), hero.x, hero.y, HERO_SIZE, hero.lean * 1.5, squash(ctx, round.scoredAt));
}
