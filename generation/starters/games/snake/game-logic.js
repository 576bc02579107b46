import { BOARD, MOVES, MOVE_MS, READY_MS, START_LENGTH, SWIPE_PIXELS, TARGET } from "./core.js";
import { createRound, distance, point } from "./kit.js";
import { centre, render } from "./render.js";

const CELLS = Array.from({ length: BOARD.columns * BOARD.rows }, (_, i) => [
  i % BOARD.columns,
  Math.floor(i / BOARD.columns),
]);
const same = (a, b) => a[0] === b[0] && a[1] === b[1];

export default function createGame(ctx) {
  const round = createRound(ctx, { goal: TARGET });
  let state;

  // A new snake is coiled on one cell and unrolls as it moves, whatever its length.
  function hatch(length) {
    const body = Array.from({ length }, () => [Math.floor(BOARD.columns / 2), BOARD.rows - 3]);
    state = { body, before: body, heading: MOVES.ArrowUp, turns: [], untilMove: READY_MS, glide: 1, touch: null };
    placeFood();
  }

  function placeFood() {
    const free = CELLS.filter((cell) => !state.body.some((part) => same(part, cell)));
    state.food = free[Math.floor(ctx.random() * free.length)];
  }

  // Two quick turns are both kept; a turn back into the neck is not one.
  function turn(move) {
    const last = state.turns[state.turns.length - 1] ?? state.heading;
    if (state.turns.length >= 2 || move[0] * last[0] + move[1] * last[1] !== 0) return;
    state.turns.push(move);
    ctx.getEngine().audio.play("tap");
  }

  function readInput() {
    const { pointer, wasPressed } = ctx.getInput();
    for (const [code, move] of Object.entries(MOVES)) if (wasPressed(code)) turn(move);
    if (pointer.pressed) state.touch = point(pointer);
    if (state.touch && distance(pointer, state.touch) > SWIPE_PIXELS) {
      const [dx, dy] = [pointer.x - state.touch.x, pointer.y - state.touch.y];
      turn(Math.abs(dx) > Math.abs(dy) ? [Math.sign(dx), 0] : [0, Math.sign(dy)]);
      state.touch = point(pointer);
    }
    if (!pointer.down) state.touch = null;
  }

  function move() {
    const { body } = state;
    state.heading = state.turns.shift() ?? state.heading;
    const head = [body[0][0] + state.heading[0], body[0][1] + state.heading[1]];
    const eats = same(head, state.food);
    const rest = eats ? body : body.slice(0, -1);
    if (!CELLS.some((cell) => same(cell, head)) || rest.some((part) => same(part, head))) {
      round.hurt(centre(body[0]));
      if (round.lives > 0) hatch(body.length);
      return;
    }
    Object.assign(state, { body: [head, ...rest], before: body, untilMove: MOVE_MS / round.pace(), glide: 0 });
    if (!eats) return;
    round.award(centre(head));
    placeFood();
  }

  function step(dt) {
    readInput();
    state.glide = Math.min(1, state.glide + (dt * 1000 * round.pace()) / MOVE_MS);
    if ((state.untilMove -= dt * 1000) <= 0) move();
  }

  const reset = () => hatch(START_LENGTH);
  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, round, state)),
    destroy() {},
    _forensicsView: () => ({
      ...round.view(),
      head: centre(state.body[0]),
      food: centre(state.food),
      grid: { body: state.body, food: state.food, heading: state.heading },
      framesToMove: Math.floor((state.untilMove * 60) / 1000) + 1,
    }),
  };
}
