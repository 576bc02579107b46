import { BALL_SIZE, BALL_SPEED, BRICK_HEIGHT, CEILING_Y, COLUMNS, GROUND_Y, PADDLE_EASE, PADDLE_WIDTH, PADDLE_Y, PRIZE_CHANCE, ROUND_MS, ROWS, SIDE_SPEED } from "./core.js";
import { render } from "./render.js";
import { between, clamp, createRound, point, steer, tapped } from "./round.js";

const SERVE_SECONDS = 0.4; // The tap that starts the round does not also serve.

export default function createGame(ctx) {
  const round = createRound(ctx, { limitMs: ROUND_MS });
  const { audio, camera } = ctx.getEngine();
  const radius = BALL_SIZE * 0.42;
  const brickWidth = (ctx.width - 24) / COLUMNS;
  let state;

  const buildWall = () =>
    Array.from({ length: ROWS * COLUMNS }, (_, i) => {
      const [row, column] = [Math.floor(i / COLUMNS), i % COLUMNS];
      return { row, column, x: 12 + (column + 0.5) * brickWidth, y: CEILING_Y + (row + 2) * BRICK_HEIGHT, prize: ctx.random() < PRIZE_CHANCE };
    });
  const heldBall = () => ({ x: ctx.width / 2, y: PADDLE_Y - radius - 10, vx: 0, down: -1, held: true, wait: SERVE_SECONDS, trail: [] });

  function reset() {
    state = { paddle: { x: ctx.width / 2, y: PADDLE_Y, lean: 0 }, ball: heldBall(), bricks: buildWall(), brickWidth, bouncedAt: -1e4 };
  }

  function bounce(ball) {
    const offset = (ball.x - state.paddle.x) / (PADDLE_WIDTH / 2);
    Object.assign(ball, { held: false, down: -1, vx: SIDE_SPEED * clamp(offset + between(ctx, -0.35, 0.35), -1, 1) });
    state.bouncedAt = ctx.time();
    audio.play("jump");
  }

  function smash(brick) {
    if (!state.bricks.includes(brick)) return;
    state.bricks = state.bricks.filter((other) => other !== brick);
    round.award(brick);
    if (!brick.prize) return;
    camera.shake(6);
    state.bricks.filter(({ row, column }) => Math.abs(row - brick.row) + Math.abs(column - brick.column) === 1).forEach(smash);
  }

  function moveBall(ball, dt) {
    ball.trail = [point(ball), ...ball.trail.slice(0, 6)];
    ball.x = clamp(ball.x + ball.vx * dt, radius, ctx.width - radius);
    ball.y += ball.down * BALL_SPEED * round.pace() * dt;
    if (ball.x === radius || ball.x === ctx.width - radius) ball.vx *= -1;
    if (ball.y < CEILING_Y + radius) ball.down = 1;
    const brick = state.bricks.find(({ x, y }) => Math.abs(x - ball.x) < brickWidth / 2 + radius && Math.abs(y - ball.y) < BRICK_HEIGHT / 2 + radius);
    if (brick) {
      if (Math.abs(ball.trail[0].y - brick.y) < BRICK_HEIGHT / 2 + radius) ball.vx = Math.abs(ball.vx) * Math.sign(ball.x - brick.x);
      else ball.down *= -1;
      smash(brick);
    }
    const atPaddle = ball.down > 0 && Math.abs(ball.y - PADDLE_Y) < radius + 10;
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
    if ((ball.wait -= dt) <= 0 && (input.pointer.down || tapped(input))) bounce(ball);
    // Holding the ball must not be a way to run out the clock.
    if (round.score > 0) round.elapsedMs -= dt * 1000;
  }

  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => render(g, ctx, round, state),
    destroy() {},
    _forensicsView: () => ({ ...round.view(), ball: point(state.ball), paddle: point(state.paddle), bricksLeft: state.bricks.length }),
  };
}
