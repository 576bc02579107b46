import { LEVELS, PAUSE_MS, ROUND_MS } from "./core.js";
import { after, createGrid, createRound, point } from "./kit.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const round = createRound(ctx, { limitMs: ROUND_MS, timeUpWins: false, levels: LEVELS.length, save: false });
  let state;

  function reset() {
    const rows = LEVELS[round.level - 1];
    const grid = createGrid(rows[0].length, rows.length);
    const cellsOf = (signs) => grid.cells.filter(({ col, row }) => signs.includes(rows[row][col]));
    state = { grid, open: cellsOf("B."), trail: cellsOf("B"), solved: false };
  }

  // Dragging onto the next tile extends the trail; touching an earlier part of it rubs out the rest.
  function step() {
    const { pointer } = ctx.getInput();
    const { grid, trail, open } = state;
    const tile = grid.at(pointer);
    if (state.solved || !pointer.down || !open.includes(tile)) return;
    if (trail.includes(tile)) trail.length = trail.indexOf(tile) + 1;
    else if (grid.around(tile).includes(trail[trail.length - 1])) {
      trail.push(tile);
      ctx.getEngine().audio.play("tap");
    }
    if (trail.length < open.length) return;
    state.solved = true;
    round.award(tile, open.length);
    after(PAUSE_MS, () => {
      round.nextLevel();
      if (round.phase === "playing") reset();
    });
  }

  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, state)),
    destroy() {},
    _forensicsView: () => ({
      ...round.view(),
      busy: state.solved,
      tiles: state.open,
      start: state.open.indexOf(state.trail[0]),
      bee: point(state.trail[state.trail.length - 1]),
    }),
  };
}
