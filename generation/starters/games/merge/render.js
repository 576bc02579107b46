import { BALL_COLORS, JAR, JAR_COLOR, LINE_Y, RANKS, RELOAD_MS, SPILL_MS, TEXT } from "./core.js";
import { box, circle, COLORS, drawBackdrop, line, panel, sprite, squash, text } from "./kit.js";

const RIM = [[JAR.left - 7, LINE_Y - 40], [JAR.left - 7, JAR.floor + 7], [JAR.right + 7, JAR.floor + 7], [JAR.right + 7, LINE_Y - 40]].map(([x, y]) => ({ x, y }));

function drawBall(g, ctx, { rank, x, y, radius, angle = 0, bornAt }, alarm) {
  circle(g, x, y, radius, alarm ? "#ff3b4e" : "#4a3040");
  circle(g, x, y, radius - (alarm ? 7 : 2.5), BALL_COLORS[rank % BALL_COLORS.length]);
  sprite(g, ctx.getImage(`rank${rank}`), x, y, radius * 1.55, angle, squash(ctx, bornAt));
}

export function render(g, ctx, { balls, coming, reload }, held) {
  const [middle, width] = [(JAR.left + JAR.right) / 2, JAR.right - JAR.left];
  drawBackdrop(g, ctx);
  g.globalAlpha = 0.45;
  box(g, middle, (LINE_Y - 40 + JAR.floor) / 2, width, JAR.floor - LINE_Y + 40, 0, JAR_COLOR);
  g.globalAlpha = 1;
  box(g, JAR.left + 26, (LINE_Y + JAR.floor) / 2, 14, JAR.floor - LINE_Y - 80, 7, "#ffffff50");
  box(g, held.x, (held.y + JAR.floor) / 2, 3, JAR.floor - held.y, 0, "#ffffff90");
  for (let x = JAR.left + 20; x < JAR.right; x += 40) box(g, x, LINE_Y, 24, 5, 0, "#ff3b4e");
  for (const ball of balls) drawBall(g, ctx, ball, ball.overMs > SPILL_MS * 0.45 && ctx.time() % 300 < 200);
  line(g, RIM, "#4a3040", 16);
  line(g, RIM, "#fffaf0", 10);
  drawBall(g, ctx, { ...held, radius: held.radius * (1 - Math.max(0, reload) / RELOAD_MS) });
  panel(g, 464, 60, 104, 88);
  text(g, TEXT.coming, 464, 34, 16, COLORS.soft, 90);
  sprite(g, ctx.getImage(`rank${coming}`), 464, 72, 46);
  panel(g, middle, 908, width + 40, 58);
  for (let rank = 0; rank < RANKS; rank++) sprite(g, ctx.getImage(`rank${rank}`), JAR.left + ((rank + 0.5) * width) / RANKS, 908, 24 + (20 * rank) / RANKS);
}
