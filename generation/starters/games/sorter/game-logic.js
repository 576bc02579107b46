import { BIN_SIZE, BINS, HURRY, ITEM_SIZE, LIVES, PATIENCE_SECONDS, ROUND_MS, TARGET } from "./core.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const { audio, particles, camera } = ctx.getEngine();
  const pick = (list) => list[Math.floor(ctx.random() * list.length)];
  const newItem = () => ({ key: pick(pick(BINS).keys), x: 110 + ctx.random() * 320, y: 260 + ctx.random() * 220, life: 1, held: false });
  const fresh = (phase) => ({ phase, score: 0, lives: LIVES, leftMs: ROUND_MS, won: null, item: newItem(), endedAt: -1e4 });
  let state;

  function settle(right) {
    const { x, y } = state.item;
    particles.burst({ x, y, color: right ? "#ffc93c" : "#f2405a", count: 14 });
    audio.play(right ? "coin" : "hit");
    if (right) state.score++;
    else {
      state.lives--;
      camera.shake(8);
    }
    state.item = newItem();
  }

  function step(pointer, dt) {
    const { item } = state;
    if (pointer.pressed && Math.hypot(pointer.x - item.x, pointer.y - item.y) < ITEM_SIZE * 0.6) {
      item.held = true;
      audio.play("tap");
    }
    if (item.held) Object.assign(item, { x: pointer.x, y: pointer.y });
    const dropped = item.held && !pointer.down;
    const bin = dropped && BINS.find(({ x, y }) => Math.max(Math.abs(item.x - x), Math.abs(item.y - y)) < BIN_SIZE * 0.55);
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
      else if (pointer.pressed && ctx.time() - state.endedAt > 700) state = fresh("playing");
    },
    render: (g) => render(g, ctx, state),
    destroy() {},
    _forensicsView() {
      const { phase, score, won, item } = state;
      return { phase, score, won, item: { x: item.x, y: item.y, key: item.key }, bins: BINS.map(({ x, y, keys }) => ({ x, y, keys })) };
    },
  };
}
