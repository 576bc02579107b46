import { ACCENT_COLOR, FLAP_SPEED, GROUND_Y, HERO_SIZE, PIPE_COLOR, PIPE_WIDTH } from "./core.js";
import { box, circle, drawBackdrop, sprite } from "./kit.js";

/** A pillar that stands on `base` and has its cap at `tip`. */
function drawPillar(g, x, base, tip) {
  const middle = (base + tip) / 2;
  const length = Math.abs(tip - base);
  const capY = tip + 17 * Math.sign(base - tip);
  box(g, x, middle, PIPE_WIDTH - 12, length, 0, PIPE_COLOR);
  box(g, x - PIPE_WIDTH * 0.22, middle, 10, length, 0, "#ffffff45");
  box(g, x + PIPE_WIDTH / 2 - 15, middle, 18, length, 0, "#00000028");
  box(g, x, capY, PIPE_WIDTH + 10, 40, 12, "#00000040");
  box(g, x, capY, PIPE_WIDTH + 4, 34, 10, PIPE_COLOR);
  box(g, x, capY - 7, PIPE_WIDTH - 14, 7, 4, "#ffffff55");
}

export function render(g, ctx, round, { hero, pipes, scroll }) {
  drawBackdrop(g, ctx, scroll);
  for (const { x, y, gap, bonus, hit } of pipes) {
    g.globalAlpha = hit ? 0.45 : 1;
    drawPillar(g, x, 0, y - gap / 2);
    drawPillar(g, x, GROUND_Y, y + gap / 2);
    g.globalAlpha = 1;
    if (!bonus) continue;
    circle(g, x, y, 33, ACCENT_COLOR);
    circle(g, x, y, 28, "#ffffffd0");
    sprite(g, ctx.getImage("item"), x, y, 48, 0.3 * Math.sin(x / 30));
  }
  sprite(g, ctx.getImage("hero"), hero.x, hero.y, HERO_SIZE, Math.min(1, (0.4 * hero.vy) / FLAP_SPEED));
}
