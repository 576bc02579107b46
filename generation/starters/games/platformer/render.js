import { BUTTONS, EARTH_COLOR, GRASS_COLOR, HERO_SIZE, PLATFORMS } from "./core.js";
import { box, COLORS, drawBackdrop, panel, sprite, text } from "./kit.js";

export function render(g, ctx, camera, { hero, prizes, held }) {
  const [homeLeft, homeTop] = PLATFORMS[PLATFORMS.length - 1];
  drawBackdrop(g, ctx, camera.x);
  camera.draw(g, () => {
    for (const [left, top, width] of PLATFORMS) {
      panel(g, left + width / 2, top + 36, width - 14, 60, EARTH_COLOR);
      box(g, left + width / 2, top + 10, width, 22, 6, GRASS_COLOR);
    }
    sprite(g, ctx.getImage("flag"), homeLeft + 70, homeTop - 38, 90);
    for (const { x, y } of prizes) sprite(g, ctx.getImage("prize"), x, y - 34 + 5 * Math.sin(ctx.time() / 200), 54);
    sprite(g, ctx.getImage("hero"), hero.x, hero.y - HERO_SIZE * 0.4, HERO_SIZE, hero.vy / 3000);
  });
  for (const { x, y, code, label } of BUTTONS) {
    panel(g, x, y, 104, 104, held[code] ? COLORS.tile : COLORS.panel);
    text(g, label, x, y, 48);
  }
}
