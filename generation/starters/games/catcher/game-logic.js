import {
  CATCH_REACH,
  DROP_SECONDS,
  FALL_SPEED,
  GOLDEN_CHANCE,
  GOLDEN_POINTS,
  GROUND_Y,
  HAZARD_CHANCE,
  HAZARD_CLEARANCE,
  HAZARD_LEAD_SECONDS,
  HAZARD_REACH,
  HERO_EASE,
  HERO_SIZE,
  HERO_Y,
  ITEM_SIZE,
  ROUND_MS,
} from "./core.js";
import { between, createRound, point, steer } from "./kit.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const round = createRound(ctx, { limitMs: ROUND_MS, minScore: 1, combo: true });
  const catchY = HERO_Y - HERO_SIZE / 2;
  let state;

  function reset() {
    state = { hero: { x: ctx.width / 2, y: HERO_Y, lean: 0 }, items: [], hazards: [], drops: 0, untilDrop: 0 };
  }

  function drop() {
    const span = ctx.width - ITEM_SIZE;
    const along = between(ctx, 0, span);
    const id = ++state.drops;
    state.items.push({ id, x: ITEM_SIZE / 2 + along, y: 0, golden: ctx.random() < GOLDEN_CHANCE });
    // A hazard keeps its distance from the item it falls with, so a clean catch is always possible.
    if (ctx.random() < HAZARD_CHANCE) {
      state.hazards.push({
        id,
        x: ITEM_SIZE / 2 + ((along + span * between(ctx, HAZARD_CLEARANCE, 1 - HAZARD_CLEARANCE)) % span),
        y: ctx.random() * FALL_SPEED * HAZARD_LEAD_SECONDS,
      });
    }
    state.untilDrop = DROP_SECONDS;
  }

  function step(dt) {
    const { hero } = state;
    const pacedDt = dt * round.pace();
    steer(ctx, hero, HERO_EASE, dt);
    if ((state.untilDrop -= pacedDt) <= 0) drop();
    state.items = state.items.filter((item) => {
      item.y += FALL_SPEED * pacedDt;
      if (item.y > catchY && Math.abs(item.x - hero.x) < (HERO_SIZE + ITEM_SIZE) * CATCH_REACH)
        round.award(item, item.golden ? GOLDEN_POINTS : 1);
      else if (item.y > GROUND_Y) round.hurt(item);
      else return true;
      return false;
    });
    state.hazards = state.hazards.filter((hazard) => {
      const wasAbove = hazard.y < catchY;
      hazard.y += FALL_SPEED * pacedDt;
      const hits =
        wasAbove && hazard.y >= catchY && Math.abs(hazard.x - hero.x) < (HERO_SIZE + ITEM_SIZE) * HAZARD_REACH;
      if (hits) round.hurt(hazard);
      return !hits && hazard.y < ctx.height + ITEM_SIZE;
    });
  }

  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, round, state)),
    destroy() {},
    _forensicsView: () => ({
      ...round.view(),
      hero: point(state.hero),
      next: state.items.length ? point(state.items[0]) : null,
      items: state.items,
      hazards: state.hazards,
    }),
  };
}
