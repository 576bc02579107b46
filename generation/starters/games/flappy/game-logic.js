import {
  BONUS_REACH,
  FLAP_SPEED,
  FLY_SPEED,
  GAP_RANGE,
  GAP_SHIFT,
  GAP_SHRINK,
  GAP_SIZE,
  GRAVITY,
  GROUND_Y,
  HERO_SIZE,
  HERO_X,
  HIT_REACH,
  PIPE_SECONDS,
  PIPE_WIDTH,
  ROUND_MS,
} from "./core.js";
import { between, clamp, createRound, distance, point, tapped } from "./kit.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const round = createRound(ctx, { limitMs: ROUND_MS, minScore: 1, combo: true });
  const radius = HERO_SIZE * HIT_REACH;
  const reach = PIPE_WIDTH / 2 + radius;
  const flapHeight = FLAP_SPEED ** 2 / (2 * GRAVITY);
  let state;

  function reset() {
    state = {
      hero: { x: HERO_X, y: ctx.height / 2, vy: -FLAP_SPEED },
      pipes: [],
      gapY: ctx.height / 2,
      spawned: 0,
      scroll: 0,
      untilPipe: 0,
    };
  }

  function spawn() {
    const gap = GAP_SIZE - GAP_SHRINK * round.progress();
    state.gapY = clamp(
      state.gapY + between(ctx, -GAP_SHIFT, GAP_SHIFT),
      GAP_RANGE.top + gap / 2,
      GAP_RANGE.bottom - gap / 2,
    );
    const id = ++state.spawned;
    state.pipes.push({ id, x: ctx.width + PIPE_WIDTH, y: state.gapY, gap, bonus: true, hit: false, passed: false });
    state.untilPipe = PIPE_SECONDS;
  }

  function moveHero(hero, dt) {
    if (tapped(ctx.getInput())) {
      hero.vy = -FLAP_SPEED;
      ctx.getEngine().audio.play("jump");
    }
    hero.vy += GRAVITY * dt;
    hero.y = Math.max(radius, hero.y + hero.vy * dt);
    if (hero.y > GROUND_Y - radius) {
      round.hurt(hero);
      Object.assign(hero, { y: GROUND_Y - radius, vy: -FLAP_SPEED * 2 });
    }
  }

  function meet(pipe, hero) {
    if (pipe.bonus && distance(pipe, hero) < BONUS_REACH) {
      pipe.bonus = false;
      round.award(pipe);
    }
    if (!pipe.hit && Math.abs(pipe.x - hero.x) < reach && Math.abs(pipe.y - hero.y) > pipe.gap / 2 - radius) {
      pipe.hit = true;
      round.hurt(hero);
    }
    pipe.passed = pipe.x < hero.x - reach;
    if (pipe.passed && !pipe.hit) round.award(hero);
  }

  // The pace moves the pillars faster, but a flap always feels the same.
  function step(dt) {
    const travel = FLY_SPEED * round.pace() * dt;
    moveHero(state.hero, dt);
    if ((state.untilPipe -= dt) <= 0) spawn();
    state.scroll += travel;
    for (const pipe of state.pipes) {
      pipe.x -= travel;
      if (!pipe.passed) meet(pipe, state.hero);
    }
    state.pipes = state.pipes.filter((pipe) => pipe.x > -PIPE_WIDTH);
  }

  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, round, state)),
    destroy() {},
    _forensicsView() {
      // Flapping a little below the middle of the gap centres the whole hop in it.
      const gapY = state.pipes.find((pipe) => !pipe.passed)?.y ?? state.gapY;
      const flapBelowY = Math.round(gapY + flapHeight / 4);
      return { ...round.view(), hero: point(state.hero), pipes: state.pipes, flapBelowY };
    },
  };
}
