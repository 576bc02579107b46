import {
  BALL_SIZE,
  BALL_SPEED,
  BLAST_SHAKE,
  BOUNCE_JITTER,
  BRICK_HEIGHT,
  CEILING_Y,
  COLUMNS,
  GROUND_Y,
  PADDLE_EASE,
  PADDLE_HEIGHT,
  PADDLE_WIDTH,
  PADDLE_Y,
  PRIZE_CHANCE,
  ROUND_MS,
  ROWS,
  SERVE_SECONDS,
  SIDE_SPEED,
  TRAIL_LENGTH,
  WALL_MARGIN,
} from "./core.js";
import { between, clamp, createRound, point, steer, tapped } from "./kit.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const round = createRound(ctx, { limitMs: ROUND_MS, minScore: 1, combo: true });
  const { audio, camera } = ctx.getEngine();
  const radius = BALL_SIZE / 2 - 3;
  const brickWidth = (ctx.width - 2 * WALL_MARGIN) / COLUMNS;
  let state;

  const buildWall = () =>
    Array.from({ length: ROWS * COLUMNS }, (_, i) => {
      const [row, column] = [Math.floor(i / COLUMNS), i % COLUMNS];
      return {
        row,
        column,
        x: WALL_MARGIN + (column + 0.5) * brickWidth,
        y: CEILING_Y + (row + 2) * BRICK_HEIGHT,
        prize: ctx.random() < PRIZE_CHANCE,
      };
    });
  const heldBall = () => ({
    x: ctx.width / 2,
    y: PADDLE_Y - radius - PADDLE_HEIGHT / 2,
    vx: 0,
    down: -1,
    held: true,
    wait: SERVE_SECONDS,
    trail: [],
  });

  function reset() {
    state = {
      paddle: { x: ctx.width / 2, y: PADDLE_Y, lean: 0 },
      ball: heldBall(),
      bricks: buildWall(),
      brickWidth,
      bouncedAt: -Infinity,
    };
  }

  function bounce(ball) {
    const offset = (ball.x - state.paddle.x) / (PADDLE_WIDTH / 2);
    Object.assign(ball, {
      held: false,
      down: -1,
      vx: SIDE_SPEED * clamp(offset + between(ctx, -BOUNCE_JITTER, BOUNCE_JITTER), -1, 1),
    });
    state.bouncedAt = ctx.time();
    audio.play("jump");
  }

  function smash(brick) {
    if (!state.bricks.includes(brick)) return;
    state.bricks = state.bricks.filter((other) => other !== brick);
    round.award(brick);
    if (!brick.prize) return;
    camera.shake(BLAST_SHAKE);
    state.bricks
      .filter(({ row, column }) => Math.abs(row - brick.row) + Math.abs(column - brick.column) === 1)
      .forEach(smash);
  }

  function moveBall(ball, dt) {
    ball.trail = [point(ball), ...ball.trail.slice(0, TRAIL_LENGTH - 1)];
    ball.x = clamp(ball.x + ball.vx * dt, radius, ctx.width - radius);
    ball.y += ball.down * BALL_SPEED * round.pace() * dt;
    if (ball.x === radius || ball.x === ctx.width - radius) ball.vx *= -1;
    if (ball.y < CEILING_Y + radius) ball.down = 1;
    const brick = state.bricks.find(
      ({ x, y }) => Math.abs(x - ball.x) < brickWidth / 2 + radius && Math.abs(y - ball.y) < BRICK_HEIGHT / 2 + radius,
    );
    if (brick) {
      if (Math.abs(ball.trail[0].y - brick.y) < BRICK_HEIGHT / 2 + radius)
        ball.vx = Math.abs(ball.vx) * Math.sign(ball.x - brick.x);
      else ball.down *= -1;
      smash(brick);
    }
    const atPaddle = ball.down > 0 && Math.abs(ball.y - PADDLE_Y) < radius + PADDLE_HEIGHT / 2;
    if (atPaddle && Math.abs(ball.x - state.paddle.x) < PADDLE_WIDTH / 2 + radius) {
      bounce(ball);
      if (!state.bricks.length) state.bricks = buildWall();
    } else if (ball.y > GROUND_Y) {
      round.hurt(ball);
      state.ball = heldBall();
    }
  }

  function step(dt) {
    const { ball, paddle } = state;
    const input = ctx.getInput();
    steer(ctx, paddle, PADDLE_EASE, dt);
    if (!ball.held) return moveBall(ball, dt);
    ball.x = paddle.x;
    // The wait keeps the tap that starts the round from also serving.
    if ((ball.wait -= dt) <= 0 && (input.pointer.down || tapped(input))) bounce(ball);
    // Holding the ball must not be a way to run out the clock.
    if (round.score > 0) round.elapsedMs -= dt * 1000;
  }

  /** The wall row by row: # is a brick, * a prize brick and . a gap. */
  function wallText() {
    const cells = Array(ROWS * COLUMNS).fill(".");
    state.bricks.forEach(({ row, column, prize }) => (cells[row * COLUMNS + column] = prize ? "*" : "#"));
    return cells.join("");
  }

  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, round, state)),
    destroy() {},
    _forensicsView: () => ({
      ...round.view(),
      ball: { x: state.ball.x, y: state.ball.y, held: state.ball.held },
      paddle: point(state.paddle),
      bricksLeft: state.bricks.length,
      wall: wallText(),
    }),
  };
}
