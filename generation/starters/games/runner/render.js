import { ACCENT_COLOR, DANGER_COLOR, GROUND_Y, HAZARD_SIZE, HERO_SIZE, JUMP_SPEED, STACK_STEP } from "./core.js";
import { box, circle, drawBackdrop, sprite } from "./kit.js";

export function render(g, ctx, round, { hero, hazards, bonuses, scroll }) {
  drawBackdrop(g, ctx, scroll);
  for (const { x, y, stack } of hazards) {
    box(g, x, GROUND_Y + 5, HAZARD_SIZE, 12, 6, DANGER_COLOR);
    for (let i = stack - 1; i >= 0; i--) sprite(g, ctx.getImage("hazard"), x, y - i * STACK_STEP, HAZARD_SIZE);
  }
  for (const { x, y } of bonuses) {
    circle(g, x, y, 37, ACCENT_COLOR);
    circle(g, x, y, 32, "#ffffffd0");
    sprite(g, ctx.getImage("item"), x, y, 54, 0.3 * Math.sin(x / 50));
  }
  const stride = hero.grounded ? Math.sin(scroll / 18) : 0;
  box(g, hero.x, GROUND_Y + 6, HERO_SIZE * (hero.grounded ? 0.8 : 0.5), 14, 7, "#00000030");
  sprite(
    g,
    ctx.getImage("hero"),
    hero.x,
    hero.y - 6 * Math.abs(stride),
    HERO_SIZE,
    0.08 * stride + (0.35 * hero.vy) / JUMP_SPEED,
  );
}
