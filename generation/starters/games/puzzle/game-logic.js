import { BOARD, LEVELS, PAR_SLACK, SLIDE_MS, TEXT, TOOLS } from "./core.js";
import { COLORS, createGrid, createRound, point, swipe, tween } from "./kit.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const { audio, particles } = ctx.getEngine();
  const par = () => Math.round(LEVELS[round.level - 1].par * PAR_SLACK);
  const round = createRound(ctx, {
    levels: LEVELS.length,
    stats: () => ({ [TEXT.moves]: `${state.moves}/${par()}` }),
    buttons: () => [
      { id: "undo", label: TEXT.undo, ...TOOLS.undo, key: "KeyZ", disabled: !state.history.length, onTap: undo },
      { id: "restart", label: TEXT.restart, ...TOOLS.restart, key: "KeyR", color: COLORS.panel, onTap: reset },
    ],
  });
  let state;

  function reset() {
    const { rows } = LEVELS[round.level - 1];
    const grid = createGrid(Math.max(...rows.map((row) => row.length)), rows.length, BOARD);
    const sign = (cell) => rows[cell.row][cell.col] ?? "#";
    const pieces = (signs) => grid.cells.filter((cell) => signs.includes(sign(cell))).map((cell) => ({ cell, ...point(cell) }));
    for (const cell of grid.cells) Object.assign(cell, { wall: sign(cell) === "#", goal: "o*+".includes(sign(cell)) });
    const [hero] = pieces("@+");
    if (!hero) throw new Error(`Level ${round.level} has no player (@).`);
    state = { grid, rows, hero, crates: pieces("$*"), moves: 0, history: [], movedAt: -Infinity, touching: false };
    round.score = homeCount();
  }

  const crateOn = (cell) => state.crates.find((crate) => crate.cell === cell);
  const isFree = (cell) => Boolean(cell) && !cell.wall && !crateOn(cell);
  const homeCount = () => state.crates.filter((crate) => crate.cell.goal).length;

  function slide(piece, cell) {
    piece.cell = cell;
    tween(piece, { x: cell.x, y: cell.y }, SLIDE_MS, { ease: "out" });
  }

  function moveTo(cell, steps) {
    state.history.push({ moves: state.moves, cells: [state.hero, ...state.crates].map((piece) => piece.cell) });
    state.moves += steps;
    state.movedAt = ctx.time();
    slide(state.hero, cell);
    audio.play("tap");
  }

  function undo() {
    const { moves, cells } = state.history.pop();
    [state.hero, ...state.crates].forEach((piece, at) => slide(piece, cells[at]));
    state.moves = moves;
    round.score = homeCount();
  }

  function go(way) {
    const ahead = (cell) => cell && state.grid.cell(cell.col + way.x, cell.row + way.y);
    const next = ahead(state.hero.cell);
    const crate = crateOn(next);
    if (!isFree(crate ? ahead(next) : next)) return;
    moveTo(next, 1);
    if (!crate) return;
    slide(crate, ahead(next));
    round.score = homeCount();
    if (!crate.cell.goal) return;
    particles.burst({ ...point(crate.cell), color: COLORS.gold });
    audio.play("coin");
    const stars = state.moves <= par() ? 3 : state.moves <= 2 * par() ? 2 : 1;
    if (round.score === state.crates.length) round.finish(true, { stars, note: `${TEXT.moves} ${state.moves}/${par()}` });
  }

  /** A tap beside the hero is a step or a push. One farther away is a walk. */
  function tap(cell) {
    const from = state.hero.cell;
    if (state.grid.around(from).includes(cell)) return go({ x: cell.col - from.col, y: cell.row - from.row });
    const path = cell && state.grid.path(from, cell, isFree);
    if (path?.length) moveTo(cell, path.length);
  }

  function step() {
    const { pointer } = ctx.getInput();
    const way = swipe(ctx);
    state.touching = !way && (state.touching || pointer.pressed);
    if (way) go(way);
    else if (pointer.released && state.touching) tap(state.grid.at(pointer));
    state.touching &&= pointer.down;
  }

  const placeOf = ({ cell }) => ({ col: cell.col, row: cell.row, ...point(cell) });
  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, state)),
    destroy() {},
    _forensicsView: () => ({
      ...round.view(),
      rows: state.rows,
      cellSize: state.grid.size,
      hero: placeOf(state.hero),
      crates: state.crates.map(placeOf),
      moves: state.moves,
    }),
  };
}
