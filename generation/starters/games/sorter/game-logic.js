import {
  ACCENT_COLOR,
  BINS,
  BIN_SIZE,
  DANGER_COLOR,
  GRAB_REACH,
  HURRY,
  ITEM_SIZE,
  LIVES,
  PARTICLES,
  PATIENCE_SECONDS,
  RESTART_GUARD_MS,
  ROUND_MS,
  SHAKE,
  TABLE,
  TARGET,
} from "./core.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const { audio, particles, camera } = ctx.getEngine();
  const pick = (list) => list[Math.floor(ctx.random() * list.length)];
  const newItem = () => ({
    key: pick(pick(BINS).keys),
    x: TABLE.x + ctx.random() * TABLE.width,
    y: TABLE.y + ctx.random() * TABLE.height,
    life: 1,
    held: false,
  });
  const fresh = (phase) => ({
    phase,
    score: 0,
    lives: LIVES,
    leftMs: ROUND_MS,
    won: null,
    item: newItem(),
    endedAt: -Infinity,
  });
  let state;

  function settle(right) {
    const { x, y } = state.item;
    particles.burst({ x, y, color: right ? ACCENT_COLOR : DANGER_COLOR, count: PARTICLES });
    audio.play(right ? "coin" : "hit");
    if (right) state.score++;
    else {
      state.lives--;
      camera.shake(SHAKE);
    }
    state.item = newItem();
  }

  function step(pointer, dt) {
    const { item } = state;
    if (pointer.pressed && Math.hypot(pointer.x - item.x, pointer.y - item.y) < ITEM_SIZE * GRAB_REACH) {
      item.held = true;
      audio.play("tap");
    }
    if (item.held) Object.assign(item, { x: pointer.x, y: pointer.y });
    const dropped = item.held && !pointer.down;
    const bin = dropped && BINS.find(({ x, y }) => Math.max(Math.abs(item.x - x), Math.abs(item.y - y)) < BIN_SIZE / 2);
    if (dropped) item.held = false;
    item.life -= dt / (PATIENCE_SECONDS * (1 - (HURRY * state.score) / TARGET));
    if (bin || item.life <= 0) settle(bin && bin.keys.includes(item.key));
    state.leftMs -= dt * 1000;
    if (state.score >= TARGET || state.lives <= 0 || state.leftMs <= 0) {
      Object.assign(state, { phase: "gameover", won: state.score >= TARGET, endedAt: ctx.time() });
      audio.play(state.won ? "win" : "lose");
    }
  }

  return {
    init() {
      state = fresh("ready");
    },
    update(dt) {
      const { pointer } = ctx.getInput();
      if (state.phase === "playing") step(pointer, dt);
      else if (pointer.pressed && ctx.time() - state.endedAt > RESTART_GUARD_MS) state = fresh("playing");
    },
    render: (g) => render(g, ctx, state),
    destroy() {},
    _forensicsView() {
      const { phase, score, won, item } = state;
      return {
        phase,
        score,
        won,
        item: { x: item.x, y: item.y, key: item.key },
        bins: BINS.map(({ x, y, keys }) => ({ x, y, keys })),
      };
    },
  };
}
