import { ACCENT_COLOR, CELL, LEVELS, PAUSE_SECONDS, RESTART_GUARD_MS, ROUND_MS } from "./core.js";
import { render } from "./render.js";

const adjacent = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y) <= CELL + 1;
const point = ({ x, y }) => ({ x, y });

export default function createGame(ctx) {
  const { audio, particles } = ctx.getEngine();
  let state;

  function board(level) {
    const rows = LEVELS[level];
    const tiles = rows.flatMap((row, r) =>
      [...row].map((kind, c) => ({
        kind,
        x: ctx.width / 2 + (c - (row.length - 1) / 2) * CELL,
        y: ctx.height / 2 + (r - (rows.length - 1) / 2) * CELL,
      })),
    );
    return {
      level,
      tiles,
      open: tiles.filter(({ kind }) => kind !== "#"),
      trail: tiles.filter(({ kind }) => kind === "B"),
      pause: 0,
    };
  }
  const fresh = (phase) => ({ phase, score: 0, leftMs: ROUND_MS, won: null, endedAt: -Infinity, ...board(0) });

  function finish(won) {
    Object.assign(state, { phase: "gameover", won, endedAt: ctx.time() });
    audio.play(won ? "win" : "lose");
  }

  // Dragging onto the next tile extends the trail; touching an earlier part of it rubs out the rest.
  function draw(pointer) {
    const { trail, open } = state;
    const tile = open.find(({ x, y }) => Math.max(Math.abs(pointer.x - x), Math.abs(pointer.y - y)) < CELL / 2 - 4);
    if (trail.includes(tile)) trail.length = trail.indexOf(tile) + 1;
    else if (tile && adjacent(tile, trail[trail.length - 1])) {
      trail.push(tile);
      particles.burst({ ...point(tile), color: ACCENT_COLOR, count: 4 });
      audio.play(trail.length < open.length ? "tap" : "coin");
    }
    if (trail.length < open.length) return;
    state.score += open.length;
    state.pause = PAUSE_SECONDS;
  }

  function step(pointer, dt) {
    if (state.pause > 0) {
      if ((state.pause -= dt) > 0) return;
      if (state.level + 1 < LEVELS.length) Object.assign(state, board(state.level + 1));
      else finish(true);
    } else if ((state.leftMs -= dt * 1000) <= 0) finish(false);
    else if (pointer.down) draw(pointer);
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
      const { phase, score, won, pause, open, trail } = state;
      return {
        phase,
        score,
        won,
        busy: pause > 0,
        tiles: open.map(point),
        start: open.indexOf(trail[0]),
        bee: point(trail[trail.length - 1]),
      };
    },
  };
}
