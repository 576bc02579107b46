import {
  BONUS_CHANCE,
  BONUS_POINTS,
  BONUS_REACH,
  EARLY_TAP_SECONDS,
  FOOT_SHARE,
  GAP_SECONDS,
  GAP_VARIETY,
  GRAVITY,
  GROUND_Y,
  HAZARD_SIZE,
  HERO_SIZE,
  HERO_X,
  HIT_REACH,
  JUMP_SPEED,
  RELEASE_GRAVITY,
  ROUND_MS,
  RUN_SPEED,
  STACK_CHANCE,
  STACK_STEP,
} from "./core.js";
import { between, createRound, distance, point, tapped } from "./kit.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const round = createRound(ctx, { limitMs: ROUND_MS, minScore: 1, combo: true });
  const { audio, particles } = ctx.getEngine();
  const standY = GROUND_Y - HERO_SIZE * FOOT_SHARE;
  const jumpHeight = JUMP_SPEED ** 2 / (2 * GRAVITY);
  const reach = (HERO_SIZE + HAZARD_SIZE) * HIT_REACH;
  let state;

  function reset() {
    state = {
      hero: { x: HERO_X, y: standY, vy: 0, grounded: true },
      hazards: [],
      bonuses: [],
      spawned: 0,
      scroll: 0,
      untilSpawn: 0.5,
      wish: 0,
    };
  }

  function spawn() {
    const x = ctx.width + HAZARD_SIZE;
    const id = ++state.spawned;
    state.hazards.push({
      id,
      x,
      y: GROUND_Y - HAZARD_SIZE * FOOT_SHARE,
      stack: ctx.random() < round.progress() * STACK_CHANCE ? 2 : 1,
      passed: false,
    });
    if (ctx.random() < BONUS_CHANCE) state.bonuses.push({ id, x, y: standY - jumpHeight - HERO_SIZE / 4 });
    state.untilSpawn = GAP_SECONDS * between(ctx, 1, 1 + GAP_VARIETY);
  }

  function moveHero(hero, dt) {
    const input = ctx.getInput();
    state.wish = tapped(input) ? EARLY_TAP_SECONDS : state.wish - dt;
    if (hero.grounded && state.wish > 0) {
      hero.vy = -JUMP_SPEED;
      particles.burst({ x: hero.x, y: GROUND_Y, color: "#ffffff", count: 4 });
      audio.play("jump");
    }
    const cutShort = hero.vy < 0 && !input.pointer.down && !input.isDown("Space");
    hero.vy += GRAVITY * (cutShort ? RELEASE_GRAVITY : 1) * dt;
    hero.y = Math.min(standY, hero.y + hero.vy * dt);
    hero.grounded = hero.y === standY;
    if (hero.grounded) hero.vy = 0;
  }

  // The pace speeds up time itself, so a jump always covers the same ground.
  function step(dt) {
    const { hero } = state;
    const pacedDt = dt * round.pace();
    moveHero(hero, pacedDt);
    if ((state.untilSpawn -= pacedDt) <= 0) spawn();
    state.scroll += RUN_SPEED * pacedDt;
    for (const thing of [...state.hazards, ...state.bonuses]) thing.x -= RUN_SPEED * pacedDt;
    for (const hazard of state.hazards.filter(({ passed }) => !passed)) {
      const top = hazard.y - (hazard.stack - 1) * STACK_STEP;
      const hit = distance(hero, { x: hazard.x, y: Math.max(top, hero.y) }) < reach;
      hazard.passed = hit || hazard.x < hero.x - reach;
      if (hit) round.hurt(hero);
      else if (hazard.passed) round.award(hero);
    }
    const taken = state.bonuses.find((bonus) => distance(bonus, hero) < BONUS_REACH);
    if (taken) round.award(taken, BONUS_POINTS);
    state.bonuses = state.bonuses.filter((bonus) => bonus !== taken && bonus.x > -HAZARD_SIZE);
    state.hazards = state.hazards.filter((hazard) => hazard.x > -HAZARD_SIZE);
  }

  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, round, state)),
    destroy() {},
    _forensicsView() {
      const next = state.hazards.find(({ passed }) => !passed);
      const { hero, hazards, bonuses } = state;
      return { ...round.view(), hero: point(hero), next: next ? point(next) : null, hazards, bonuses };
    },
  };
}
