import { ACCENT_COLOR, DANGER_COLOR, GROUND_Y, HERO_SIZE } from "./core.js";
import { box, circle, drawBackdrop, line, pulse, ring, sprite } from "./kit.js";

export function render(g, ctx, round, { hero, aim, enemies, shots, firedAt }) {
  const angle = Math.atan2(aim.y - hero.y, aim.x - hero.x);
  const ahead = (from, heading, length) => ({
    x: from.x + Math.cos(heading) * length,
    y: from.y + Math.sin(heading) * length,
  });
  drawBackdrop(g, ctx);
  for (const { x, y, size, health, worth, hitAt } of enemies) {
    circle(g, x, y, size * 0.56, "#ffffffb0");
    ring(g, x, y, size * 0.56, DANGER_COLOR, 3 + worth * 2, health / worth);
    sprite(g, ctx.getImage("hazard"), x, y, size, 0.2 * Math.sin(y / 25), 0.3 * pulse(ctx, hitAt));
  }
  for (const shot of shots) {
    line(g, [shot, ahead(shot, shot.angle, -60)], "#ffffff70", 10);
    sprite(g, ctx.getImage("shot"), shot.x, shot.y, 46, shot.angle + Math.PI / 2);
  }
  for (let i = 0; i < 3; i++) {
    const { x, y } = ahead(hero, angle, HERO_SIZE * 0.7 + i * 24);
    circle(g, x, y, 7 - i * 1.5, ACCENT_COLOR);
  }
  box(g, hero.x, GROUND_Y + 6, HERO_SIZE * 0.8, 16, 8, "#00000030");
  sprite(g, ctx.getImage("hero"), hero.x, hero.y, HERO_SIZE, 0.4 * Math.cos(angle), 0.15 * pulse(ctx, firedAt, 140));
  ring(g, aim.x, aim.y, 26, ACCENT_COLOR, 4);
  circle(g, aim.x, aim.y, 8, "#1b1830");
  circle(g, aim.x, aim.y, 5, ACCENT_COLOR);
}
