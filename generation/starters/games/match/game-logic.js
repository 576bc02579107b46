import { IMAGE_FILES } from "./assets.js";
import {
  BOARDS,
  BONUS_MS,
  CARD_SHAPE,
  CARD_WIDTH,
  FLIP_SECONDS,
  LIVES,
  MISMATCH_SECONDS,
  PEEK_SECONDS,
  ROUND_MS,
  TABLE,
} from "./core.js";
import { clamp, createRound, point } from "./kit.js";
import { render } from "./render.js";

const FACES = Object.keys(IMAGE_FILES).filter((key) => key.startsWith("face"));

export default function createGame(ctx) {
  const round = createRound(ctx, { limitMs: ROUND_MS, timeUpWins: false, combo: true });
  let state;

  const shuffled = (list) =>
    list
      .map((value) => [ctx.random(), value])
      .sort((a, b) => a[0] - b[0])
      .map(([, value]) => value);

  function deal(board) {
    const faces = shuffled(FACES).slice(0, BOARDS[board]);
    const keys = shuffled([...faces, ...faces]);
    const columns = Math.min(4, Math.ceil(Math.sqrt(keys.length)));
    const rows = Math.ceil(keys.length / columns);
    const cell = Math.min(CARD_WIDTH, TABLE.width / columns);
    const rowHeight = Math.min(cell * CARD_SHAPE, TABLE.height / rows);
    const cards = keys.map((key, i) => {
      const row = Math.floor(i / columns);
      const inRow = Math.min(columns, keys.length - row * columns);
      const x = ctx.width / 2 + ((i % columns) - (inRow - 1) / 2) * cell;
      return { key, x, y: ctx.height / 2 + (row - (rows - 1) / 2) * rowHeight, matched: false, turn: 0 };
    });
    state = { board, cards, cell, rowHeight, open: [], peek: PEEK_SECONDS / round.pace(), pause: 0 };
  }

  function flip(card) {
    // Tapping on while a wrong pair still shows turns it back at once.
    if (state.open.length === 2) state.open = [];
    state.open.push(card);
    ctx.getEngine().audio.play("tap");
    if (state.open.length < 2) return;
    state.pause = MISMATCH_SECONDS;
    if (state.open[0].key !== card.key) return round.hurt(card);
    for (const open of state.open) open.matched = true;
    state.open = [];
    round.award(card);
    round.lives = Math.min(LIVES, round.lives + 1);
    round.elapsedMs = Math.max(0, round.elapsedMs - BONUS_MS / round.pace());
  }

  function step(dt) {
    const { pointer } = ctx.getInput();
    const cleared = state.cards.every((card) => card.matched);
    state.peek -= dt;
    state.pause -= dt;
    for (const card of state.cards) {
      const up = state.peek > 0 || card.matched || state.open.includes(card);
      card.turn = clamp(card.turn + (up ? dt : -dt) / FLIP_SECONDS, 0, 1);
    }
    if (state.pause <= 0 && state.open.length === 2) state.open = [];
    if (cleared || state.peek > 0) round.elapsedMs -= dt * 1000; // The clock waits whenever the player must.
    if (cleared && state.pause <= 0) {
      if (state.board + 1 < BOARDS.length) deal(state.board + 1);
      else round.finish(true);
    } else if (pointer.pressed && state.peek <= 0) {
      const card = state.cards.find(
        ({ x, y }) => Math.abs(pointer.x - x) < state.cell / 2 && Math.abs(pointer.y - y) < state.rowHeight / 2,
      );
      if (card && !card.matched && (state.open.length === 2 || card !== state.open[0])) flip(card);
    }
  }

  const reset = () => deal(0);
  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, round, state)),
    destroy() {},
    _forensicsView: () => ({
      ...round.view(),
      busy: round.phase === "playing" && state.peek > 0,
      board: state.board + 1,
      cards: state.cards.map((card) => ({
        ...point(card),
        key: card.key,
        matched: card.matched,
        open: state.open.includes(card),
      })),
    }),
  };
}
