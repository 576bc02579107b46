import { BUTTONS, BUTTON_REACH, GRAVITY, HERO_SIZE, JUMP_CUT, JUMP_SPEED, LEDGE_GRACE, PLATFORMS, PRIZE_REACH, ROUND_MS, RUN_SPEED } from "./core.js";
import { createCamera, createRound, distance } from "./kit.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const round = createRound(ctx, { limitMs: ROUND_MS, timeUpWins: false });
  const camera = createCamera(Math.max(...PLATFORMS.map(([left, , width]) => left + width)), ctx.height);
  let state;

  function reset() {
    const prizes = PLATFORMS.slice(1, -1).map(([left, top, width]) => ({ x: left + width / 2, y: top }));
    state = { hero: { x: HERO_SIZE, y: PLATFORMS[0][1], vy: 0, on: 0 }, prizes, held: {} };
    camera.follow(state.hero);
  }

  // One finger runs while another jumps.
  function readButtons({ pointers, isDown }) {
    const isHeld = (button) => isDown(button.code) || pointers.some((finger) => finger.down && distance(finger, button) < BUTTON_REACH);
    return Object.fromEntries(BUTTONS.map((button) => [button.code, isHeld(button)]));
  }

  function step(dt) {
    const { hero } = state;
    const held = readButtons(ctx.getInput());
    if (held.Space && !state.held.Space && hero.on >= 0) {
      hero.vy = -JUMP_SPEED;
      ctx.getEngine().audio.play("jump");
    }
    if (!held.Space && state.held.Space && hero.vy < 0) hero.vy *= JUMP_CUT;
    state.held = held;
    const fromY = hero.y;
    hero.x = Math.max(HERO_SIZE / 4, hero.x + (held.ArrowRight - held.ArrowLeft) * RUN_SPEED * dt);
    hero.vy += GRAVITY * dt;
    hero.y += hero.vy * dt;
    hero.on = PLATFORMS.findIndex(
      ([left, top, width]) => fromY <= top && hero.y >= top && hero.x > left - LEDGE_GRACE && hero.x < left + width + LEDGE_GRACE,
    );
    if (hero.on >= 0) Object.assign(hero, { y: PLATFORMS[hero.on][1], vy: 0 });
    camera.follow({ x: hero.x + ctx.width / 4, y: hero.y }, dt);
    const prize = state.prizes.find((each) => distance(each, hero) < PRIZE_REACH);
    state.prizes = state.prizes.filter((other) => other !== prize);
    if (prize) round.award(camera.toStage(prize));
    if (hero.on === PLATFORMS.length - 1) round.finish(true);
    else if (hero.y > ctx.height + HERO_SIZE) round.finish(false);
  }

  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, camera, state)),
    destroy() {},
    // `hero` is on the stage, where it is drawn; `worldX` is along the level.
    _forensicsView: () => ({
      ...round.view(),
      hero: camera.toStage({ x: state.hero.x, y: state.hero.y - HERO_SIZE / 2 }),
      worldX: state.hero.x,
      platform: state.hero.on,
    }),
  };
}
