import {
  ACCENT_COLOR,
  BUTTONS,
  BUTTON_REACH,
  GRAVITY,
  HERO_SIZE,
  JUMP_CUT,
  JUMP_SPEED,
  LEDGE_GRACE,
  PARTICLES,
  PLATFORMS,
  PRIZE_REACH,
  RESTART_GUARD_MS,
  ROUND_MS,
  RUN_SPEED,
} from "./core.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const { audio, particles } = ctx.getEngine();
  const fresh = (phase) => ({
    phase,
    score: 0,
    leftMs: ROUND_MS,
    won: null,
    endedAt: -Infinity,
    hero: { x: HERO_SIZE, y: PLATFORMS[0][1], vy: 0, on: 0 },
    prizes: PLATFORMS.slice(1, -1).map(([left, top, width]) => ({ x: left + width / 2, y: top })),
    camera: 0,
    held: {},
  });
  let state;

  // There is one pointer, so a finger on a run button jumps by sliding up from it.
  function readButtons({ pointer, isDown }) {
    const touched = ({ x, y, code }) =>
      pointer.down && (Math.abs(pointer.x - x) < BUTTON_REACH || (code === "Space" && pointer.y < y - BUTTON_REACH));
    return Object.fromEntries(BUTTONS.map((button) => [button.code, isDown(button.code) || touched(button)]));
  }

  function step(input, dt) {
    const { hero } = state;
    const held = readButtons(input);
    if (held.Space && !state.held.Space && hero.on >= 0) {
      hero.vy = -JUMP_SPEED;
      audio.play("jump");
    }
    if (!held.Space && state.held.Space && hero.vy < 0) hero.vy *= JUMP_CUT;
    state.held = held;
    const fromY = hero.y;
    hero.x = Math.max(HERO_SIZE / 4, hero.x + (held.ArrowRight - held.ArrowLeft) * RUN_SPEED * dt);
    hero.vy += GRAVITY * dt;
    hero.y += hero.vy * dt;
    hero.on = PLATFORMS.findIndex(
      ([left, top, width]) =>
        fromY <= top && hero.y >= top && hero.x > left - LEDGE_GRACE && hero.x < left + width + LEDGE_GRACE,
    );
    if (hero.on >= 0) Object.assign(hero, { y: PLATFORMS[hero.on][1], vy: 0 });
    state.camera = Math.max(0, hero.x - ctx.width / 3);
    const prize = state.prizes.find(({ x, y }) => Math.hypot(x - hero.x, y - hero.y) < PRIZE_REACH);
    if (prize) {
      state.prizes = state.prizes.filter((other) => other !== prize);
      state.score++;
      particles.burst({ x: prize.x - state.camera, y: prize.y - HERO_SIZE / 2, color: ACCENT_COLOR, count: PARTICLES });
      audio.play("coin");
    }
    const won = hero.on === PLATFORMS.length - 1;
    if (won || hero.y > ctx.height + HERO_SIZE || (state.leftMs -= dt * 1000) <= 0) {
      Object.assign(state, { phase: "gameover", won, endedAt: ctx.time() });
      audio.play(won ? "win" : "lose");
    }
  }

  return {
    init() {
      state = fresh("ready");
    },
    update(dt) {
      const input = ctx.getInput();
      if (state.phase === "playing") step(input, dt);
      else if (input.pointer.pressed && ctx.time() - state.endedAt > RESTART_GUARD_MS) state = fresh("playing");
    },
    render: (g) => render(g, ctx, state),
    destroy() {},
    _forensicsView() {
      const { phase, score, won, hero, camera } = state;
      // `hero` is on the stage, where it is drawn; `worldX` is along the level.
      return {
        phase,
        score,
        won,
        hero: { x: hero.x - camera, y: hero.y - HERO_SIZE / 2 },
        worldX: hero.x,
        platform: hero.on,
      };
    },
  };
}
