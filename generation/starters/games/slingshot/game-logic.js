import {
  BALL_SIZE,
  FULL_PULL,
  GRAVITY,
  GROUND_Y,
  QUICK_POINTS,
  QUICK_SHARE,
  ROUND_MS,
  SKY,
  SLING,
  TARGET_SECONDS,
  TARGET_SHRINK,
  TARGET_SIZE,
  THROW_SPEED,
} from "./core.js";
import { between, createRound, distance, point } from "./kit.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const round = createRound(ctx, { limitMs: ROUND_MS, minScore: 1, combo: true });
  const { audio, particles } = ctx.getEngine();
  let state;

  const newBall = () => ({ ...SLING, vx: 0, vy: 0, flying: false });

  // A target hangs from a balloon. A full pull aimed at the balloon drops by just the length of the string.
  function newTarget() {
    const balloon = { x: between(ctx, SKY.left, SKY.right), y: between(ctx, SKY.top, SKY.bottom) };
    const drop = (GRAVITY * (distance(balloon, SLING) / THROW_SPEED) ** 2) / 2;
    return {
      x: balloon.x,
      y: balloon.y + drop,
      balloon,
      size: TARGET_SIZE * (1 - TARGET_SHRINK * round.progress()),
      life: 1,
    };
  }

  function reset() {
    state = { ball: newBall(), target: newTarget(), grip: null };
  }

  // The pull is measured from wherever the finger lands, so the ball is never hidden under it.
  function pull(pointer) {
    if (pointer.pressed) state.grip = point(pointer);
    if (!state.grip) return;
    const scale = Math.min(1, FULL_PULL / (distance(pointer, state.grip) || 1));
    const [dx, dy] = [(pointer.x - state.grip.x) * scale, (pointer.y - state.grip.y) * scale];
    state.ball = {
      x: SLING.x + dx,
      y: SLING.y + dy,
      vx: (-dx / FULL_PULL) * THROW_SPEED,
      vy: (-dy / FULL_PULL) * THROW_SPEED,
      flying: false,
    };
    if (pointer.down) return;
    state.grip = null;
    Object.assign(state.ball, SLING, { flying: Math.hypot(dx, dy) > FULL_PULL / 4 });
    audio.play(state.ball.flying ? "jump" : "tap");
  }

  function fly(ball, dt) {
    ball.x += ball.vx * dt;
    ball.y += (ball.vy + (GRAVITY * dt) / 2) * dt;
    ball.vy += GRAVITY * dt;
    if (distance(ball, state.target) < (state.target.size + BALL_SIZE / 2) / 2) {
      round.award(state.target, state.target.life > 1 - QUICK_SHARE ? QUICK_POINTS : 1);
      Object.assign(state, { ball: newBall(), target: newTarget() });
    } else if (ball.y > GROUND_Y || ball.y < 0 || ball.x < 0 || ball.x > ctx.width) {
      round.combo = 0;
      particles.burst({ x: ball.x, y: ball.y, color: "#ffffff", count: 4 });
      state.ball = newBall();
    }
  }

  function step(dt) {
    if (state.ball.flying) fly(state.ball, dt);
    else pull(ctx.getInput().pointer);
    if ((state.target.life -= (dt * round.pace()) / TARGET_SECONDS) <= 0) {
      round.hurt(state.target);
      state.target = newTarget();
    }
  }

  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, round, state)),
    destroy() {},
    _forensicsView: () => ({
      ...round.view(),
      busy: round.phase === "playing" && state.ball.flying,
      ball: point(state.ball),
      target: { ...point(state.target), life: state.target.life },
      balloon: point(state.target.balloon),
    }),
  };
}
