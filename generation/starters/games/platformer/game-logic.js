import { ACCENT_COLOR, BUTTONS, GRAVITY, HERO_SIZE, JUMP_SPEED, PLATFORMS, ROUND_MS, RUN_SPEED } from "./core.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const { audio, particles } = ctx.getEngine();
  const fresh = (phase) => ({
    phase,
    score: 0,
    leftMs: ROUND_MS,
    won: null,
    endedAt: -1e4,
    hero: { x: 80, y: PLATFORMS[0][1], vy: 0, on: 0 },
    prizes: PLATFORMS.slice(1, -1).map(([left, top, width]) => ({ x: left + width / 2, y: top })),
    camera: 0,
    held: {},
  });
  let state;

  // There is one pointer, so a finger on a run button jumps by sliding up from it.
  function readButtons({ pointer, isDown }) {
    const touched = ({ x, y, code }) => pointer.down && (Math.abs(pointer.x - x) < 65 || (code === "Space" && pointer.y < y - 70));
    return Object.fromEntries(BUTTONS.map((button) => [button.code, isDown(button.code) || touched(button)]));
  }

  function step(input, dt) {
    const { hero } = state;
    const held = readButtons(input);
    if (held.Space && !state.held.Space && hero.on >= 0) {
      hero.vy = -JUMP_SPEED;
      audio.play("jump");
    }
    if (!held.Space && state.held.Space && hero.vy < 0) hero.vy *= 0.4;
    state.held = held;
    const fromY = hero.y;
    hero.x = Math.max(20, hero.x + (held.ArrowRight - held.ArrowLeft) * RUN_SPEED * dt);
    hero.vy += GRAVITY * dt;
    hero.y += hero.vy * dt;
    hero.on = PLATFORMS.findIndex(([left, top, width]) => fromY <= top && hero.y >= top && hero.x > left - 14 && hero.x < left + width + 14);
    if (hero.on >= 0) Object.assign(hero, { y: PLATFORMS[hero.on][1], vy: 0 });
    state.camera = Math.max(0, hero.x - 180);
    const prize = state.prizes.find(({ x, y }) => Math.hypot(x - hero.x, y - hero.y) < HERO_SIZE * 0.7);
    if (prize) {
      state.prizes = state.prizes.filter((other) => other !== prize);
      state.score++;
      particles.burst({ x: prize.x - state.camera, y: prize.y - 30, color: ACCENT_COLOR, count: 12 });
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
      else if (input.pointer.pressed && ctx.time() - state.endedAt > 700) state = fresh("playing");
    },
    render: (g) => render(g, ctx, state),
    destroy() {},
    _forensicsView() {
      const { phase, score, won, hero, camera } = state;
      // `hero` is on the stage, where it is drawn; `worldX` is along the level.
      return { phase, score, won, hero: { x: hero.x - camera, y: hero.y - HERO_SIZE * 0.4 }, worldX: hero.x, platform: hero.on };
    },
  };
}
