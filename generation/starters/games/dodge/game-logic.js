import {
  BONUS_CHANCE,
  BONUS_POINTS,
  BONUS_REACH,
  CROWDING,
  FALL_SPEED,
  GROUND_Y,
  HAZARD_SIZE,
  HERO_EASE,
  HERO_SIZE,
  HIT_REACH,
  LANES,
  ROUND_MS,
  WAVE_SECONDS,
} from "./core.js";
import { between, createRound, distance, point, steer } from "./kit.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const round = createRound(ctx, { limitMs: ROUND_MS, minScore: 1, combo: true });
  const laneWidth = ctx.width / LANES;
  const reach = (HERO_SIZE + HAZARD_SIZE) * HIT_REACH;
  let state;

  function reset() {
    const hero = { x: ctx.width / 2, y: GROUND_Y - HERO_SIZE / 2, lean: 0 };
    state = { hero, waves: [], spawned: 0, untilWave: 0 };
  }

  // Every wave aims at the hero, so standing still loses, and leaves two lanes side by side free.
  function spawnWave() {
    const lanes = Array.from({ length: LANES }, (_, lane) => lane);
    const aimed = Math.floor(state.hero.x / laneWidth);
    const gaps = lanes.slice(1).filter((lane) => lane !== aimed && lane - 1 !== aimed);
    const gap = gaps[Math.floor(ctx.random() * gaps.length)];
    const hazards = lanes
      .filter(
        (lane) =>
          lane === aimed ||
          (lane !== gap && lane !== gap - 1 && ctx.random() < CROWDING + (1 - CROWDING) * round.progress()),
      )
      .map((lane) => ({
        x: lane === aimed ? state.hero.x : (lane + 0.5) * laneWidth,
        y: between(ctx, -HAZARD_SIZE, -HAZARD_SIZE / 2),
      }));
    state.waves.push({
      id: ++state.spawned,
      hazards,
      bonus: ctx.random() < BONUS_CHANCE ? { x: gap * laneWidth, y: -HAZARD_SIZE } : null,
      passed: false,
    });
    state.untilWave = WAVE_SECONDS;
  }

  function moveWave(wave, fall) {
    const { hero } = state;
    for (const hazard of wave.hazards) hazard.y += fall;
    if (wave.bonus && distance({ x: wave.bonus.x, y: (wave.bonus.y += fall) }, hero) < BONUS_REACH) {
      round.award(wave.bonus, BONUS_POINTS);
      wave.bonus = null;
    }
    if (wave.passed) return;
    const hit = wave.hazards.find((hazard) => distance(hazard, hero) < reach);
    wave.passed = Boolean(hit) || wave.hazards.every((hazard) => hazard.y > hero.y + reach / 2);
    if (hit) round.hurt(hit);
    else if (wave.passed) round.award(hero);
  }

  function step(dt) {
    const pacedDt = dt * round.pace();
    steer(ctx, state.hero, HERO_EASE, dt);
    if ((state.untilWave -= pacedDt) <= 0) spawnWave();
    for (const wave of state.waves) moveWave(wave, FALL_SPEED * pacedDt);
    state.waves = state.waves.filter((wave) => wave.hazards[0].y < ctx.height + HAZARD_SIZE);
  }

  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, round, state)),
    destroy() {},
    _forensicsView: () => ({
      ...round.view(),
      hero: point(state.hero),
      nextWave: state.waves.find((wave) => !wave.passed)?.hazards.map(point) ?? [],
      waves: state.waves,
    }),
  };
}
