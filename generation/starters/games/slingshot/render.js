import { ACCENT_COLOR, BALL_SIZE, DANGER_COLOR, GRAVITY, GROUND_Y, GUIDE_DOTS, SLING } from "./core.js";
import { circle, drawBackdrop, line, pulse, ring, sprite } from "./kit.js";

const BAND_COLOR = "#33261f";
const FORK = { x: SLING.x, y: SLING.y + 62 };
const TIPS = [-42, 42].map((side) => ({ x: SLING.x + side, y: SLING.y - 6 }));

export function render(g, ctx, round, { ball, target, grip }) {
  drawBackdrop(g, ctx);
  const size = target.size * Math.min(1, (1 - target.life) * 40);
  const { balloon } = target;
  line(g, [balloon, { x: target.x, y: target.y - size / 2 }], "#ffffffd0", 3);
  circle(g, balloon.x, balloon.y, 27, DANGER_COLOR);
  circle(g, balloon.x - 9, balloon.y - 9, 7, "#ffffffb0");
  circle(g, target.x, target.y, size / 2, "#ffffffb0");
  ring(g, target.x, target.y, size / 2, target.life > 0.3 ? ACCENT_COLOR : DANGER_COLOR, 8, target.life);
  sprite(g, ctx.getImage("item"), target.x, target.y, size * 0.78, 0.12 * Math.sin(ctx.time() / 250));
  sprite(g, ctx.getImage("hero"), SLING.x - 115, GROUND_Y - 44 - 30 * pulse(ctx, round.scoredAt, 350), 110);
  for (const [color, width] of [
    ["#5b3517", 20],
    ["#b0733a", 12],
  ]) {
    line(g, [TIPS[0], FORK, { x: SLING.x, y: GROUND_Y }, FORK, TIPS[1]], color, width);
  }
  line(g, [TIPS[0], ball.flying ? SLING : ball, TIPS[1]], BAND_COLOR, 6);
  for (let i = 1; grip && i <= GUIDE_DOTS; i++) {
    const seconds = i * 0.028;
    const [x, y] = [SLING.x + ball.vx * seconds, SLING.y + (ball.vy + (GRAVITY * seconds) / 2) * seconds];
    circle(g, x, y, 7, BAND_COLOR);
    circle(g, x, y, 5, "#fff");
  }
  sprite(g, ctx.getImage("shot"), ball.x, ball.y, BALL_SIZE, ball.flying ? ctx.time() / 90 : 0);
}
