// What every round has: its phase, clock, score, lives and level, and the feedback when they change.
import { ACCENT_COLOR, DANGER_COLOR, LEVEL_STEP, LIVES, PACE, RAMP } from "./core.js";

const RESTART_GUARD_MS = 700; // A last frantic tap must not skip the end screen.
const COMBO_STEP = 5;
const KEY_SPEED = 620;

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
export const point = ({ x, y }) => ({ x: Math.round(x), y: Math.round(y) });
export const between = (ctx, low, high) => low + ctx.random() * (high - low);
export const tapped = (input) => input.pointer.pressed || input.wasPressed("Space") || input.wasPressed("Enter");

/** Eases `body.x` towards the pointer, or along the arrow keys. */
export function steer(ctx, body, ease, dt) {
  const { pointer, isDown } = ctx.getInput();
  const keys = (isDown("ArrowRight") || isDown("KeyD")) - (isDown("ArrowLeft") || isDown("KeyA"));
  const moved = pointer.x !== (body.pointerX ?? pointer.x);
  body.pointerX = pointer.x;
  body.goalX = clamp(pointer.down || moved ? pointer.x : (body.goalX ?? body.x) + keys * KEY_SPEED * dt, 40, ctx.width - 40);
  body.lean = (body.goalX - body.x) / ctx.width;
  body.x += (body.goalX - body.x) * Math.min(1, ease * dt);
}

/** A round is won by reaching the `goal` score, by `finish(true)` or, if `timeUpWins`, by scoring and lasting `limitMs`. */
export function createRound(ctx, { limitMs, goal, timeUpWins = !goal }) {
  const { audio, particles, camera } = ctx.getEngine();
  const fresh = () => ({ score: 0, lives: LIVES, combo: 0, elapsedMs: 0, won: null, popups: [], scoredAt: -1e4, hurtAt: -1e4 });
  const round = {
    ...fresh(),
    phase: "ready",
    level: 1,
    best: 0,
    limitMs,
    goal,
    progress: () => Math.min(1, goal ? round.score / goal : round.elapsedMs / limitMs),
    pace: () => PACE * (1 + RAMP * round.progress() + LEVEL_STEP * (round.level - 1)),
    multiplier: () => (goal ? 1 : 1 + Math.min(3, Math.floor(round.combo / COMBO_STEP))),
    view: () => ({ phase: round.phase, score: round.score, lives: round.lives, won: round.won }),

    /** Calls `reset` when a round starts, and `step` in each frame of play. */
    update(dt, reset, step) {
      round.popups = round.popups.filter((popup) => (popup.life -= dt * 1.4) > 0);
      if (round.phase === "playing") {
        round.elapsedMs += dt * 1000;
        step(dt);
        if (round.lives <= 0) round.finish(false);
        else if (round.score >= goal) round.finish(true);
        else if (Math.round(round.elapsedMs) >= limitMs) round.finish(timeUpWins && round.score > 0);
      } else if (tapped(ctx.getInput()) && (round.phase === "ready" || ctx.time() - round.endedAt > RESTART_GUARD_MS)) {
        Object.assign(round, fresh(), { phase: "playing", level: round.level + (round.won ? 1 : 0) });
        reset();
        audio.play("tap");
      }
    },

    award({ x, y }, points = 1) {
      const gain = points * round.multiplier();
      Object.assign(round, { score: round.score + gain, combo: round.combo + 1, scoredAt: ctx.time() });
      round.popups.push({ x, y, words: `+${gain}`, color: ACCENT_COLOR, life: 1 });
      particles.burst({ x, y, color: ACCENT_COLOR, count: 10 });
      audio.play("coin");
    },

    hurt({ x, y }) {
      Object.assign(round, { lives: Math.max(0, round.lives - 1), combo: 0, hurtAt: ctx.time() });
      round.popups.push({ x, y, words: "-♥", color: DANGER_COLOR, life: 1 });
      particles.burst({ x, y, color: DANGER_COLOR, count: 16 });
      camera.shake(10);
      audio.play("hit");
    },

    finish(won) {
      Object.assign(round, { phase: "gameover", won, endedAt: ctx.time(), record: round.best > 0 && round.score > round.best });
      round.best = Math.max(round.best, round.score);
      if (won) particles.burst({ x: ctx.width / 2, y: 240, color: ACCENT_COLOR, count: 50 });
      audio.play(won ? "win" : "lose");
    },
  };
  return round;
}
