import {
  ACCENT_COLOR,
  BALL_SIZE,
  BRICK_COLORS,
  BRICK_HEIGHT,
  PADDLE_HEIGHT,
  PADDLE_WIDTH,
} from "./core.js";
import { box, circle, COLORS, drawBackdrop, pulse, ring, sprite } from "./kit.js";

export function render(g, ctx, round, { paddle, ball, bricks, brickWidth, bouncedAt }) {
  drawBackdrop(g, ctx);
  for (const { x, y, row, prize } of bricks) {
    box(g, x, y, brickWidth - 5, BRICK_HEIGHT - 5, 9, prize ? "#fff8e8" : BRICK_COLORS[row % BRICK_COLORS.length]);
    if (prize) sprite(g, ctx.getImage("item"), x, y, BRICK_HEIGHT - 6);
    else box(g, x, y - 11, brickWidth - 19, 6, 3, "#ffffff60");
  }
  const dip = pulse(ctx, bouncedAt);
  sprite(g, ctx.getImage("hero"), paddle.x, paddle.y + 46, 84, paddle.lean * 2, 0.15 * dip);
  box(g, paddle.x, paddle.y + 6 * dip, PADDLE_WIDTH + 6, PADDLE_HEIGHT + 6, 13, COLORS.ink);
  box(g, paddle.x, paddle.y + 6 * dip, PADDLE_WIDTH, PADDLE_HEIGHT, 10, ACCENT_COLOR);
  ball.trail.forEach(({ x, y }, i) => circle(g, x, y, BALL_SIZE * (0.4 - i * 0.05), "#ffffff30"));
  if (ball.held) ring(g, ball.x, ball.y, BALL_SIZE * (0.7 + 0.1 * Math.sin(ctx.time() / 120)), "#ffffffb0", 4);
  sprite(g, ctx.getImage("ball"), ball.x, ball.y, BALL_SIZE, ball.x / 40);
}
