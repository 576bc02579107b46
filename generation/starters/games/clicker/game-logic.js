import {
  DRIFT_SPEED,
  FIELD_TOP,
  GROUND_Y,
  HAZARD_CHANCE,
  ROUND_MS,
  SPARE_TARGETS,
  SPAWN_SECONDS,
  STAY_SECONDS,
  TAP_SLACK,
  TARGET,
  TARGET_SIZE,
} from "./core.js";
import { between, clamp, createRound, distance, point } from "./kit.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const round = createRound(ctx, { limitMs: ROUND_MS, goal: TARGET });
  const { audio, particles } = ctx.getEngine();
  const radius = TARGET_SIZE / 2;
  const field = { left: radius, right: ctx.width - radius, top: FIELD_TOP + radius, bottom: GROUND_Y - radius };
  let state;

  function reset() {
    state = { bubbles: [], spawned: 0, untilSpawn: SPAWN_SECONDS / 3 };
  }

  function spawn(decoy) {
    const room = (spot) => Math.min(...state.bubbles.map((bubble) => distance(bubble, spot)), ctx.width);
    const spots = Array.from({ length: 4 }, () => ({
      x: between(ctx, field.left, field.right),
      y: between(ctx, field.top, field.bottom),
    }));
    const roomiest = spots.reduce((a, b) => (room(b) > room(a) ? b : a));
    state.bubbles.push({ id: ++state.spawned, ...roomiest, decoy, heading: between(ctx, 0, 2 * Math.PI), life: 1 });
  }

  function tap(pointer) {
    const under = state.bubbles.filter((bubble) => distance(bubble, pointer) < radius + TAP_SLACK);
    const hit = under.find((bubble) => !bubble.decoy) ?? under[0];
    if (!hit) {
      particles.burst({ x: pointer.x, y: pointer.y, color: "#ffffff", count: 4 });
      audio.play("tap");
    } else if (hit.decoy) round.hurt(hit);
    else round.award(hit);
    state.bubbles = state.bubbles.filter((bubble) => bubble !== hit);
  }

  function step(dt) {
    const { pointer } = ctx.getInput();
    const pacedDt = dt * round.pace();
    if (pointer.pressed) tap(pointer);
    if ((state.untilSpawn -= pacedDt) <= 0) {
      spawn(false);
      if (ctx.random() < HAZARD_CHANCE) spawn(true);
      // However short the round, more targets come than are needed to win.
      state.untilSpawn = Math.min(SPAWN_SECONDS, (round.pace() * ROUND_MS) / 1000 / (TARGET * SPARE_TARGETS));
    }
    for (const bubble of state.bubbles) {
      bubble.x = clamp(bubble.x + Math.cos(bubble.heading) * DRIFT_SPEED * pacedDt, field.left, field.right);
      bubble.y = clamp(bubble.y + Math.sin(bubble.heading) * DRIFT_SPEED * pacedDt, field.top, field.bottom);
      bubble.heading += pacedDt;
      bubble.life -= pacedDt / STAY_SECONDS;
    }
    state.bubbles = state.bubbles.filter((bubble) => bubble.life > 0);
  }

  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, round, state)),
    destroy() {},
    _forensicsView: () => ({
      ...round.view(),
      targets: state.bubbles.filter((bubble) => !bubble.decoy && bubble.life < 2 / 3).map(point),
      bubbles: state.bubbles.map(({ id, x, y, decoy, life }) => ({ id, x, y, decoy, life })),
    }),
  };
}
