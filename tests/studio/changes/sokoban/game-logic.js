import {
  ACCENT_COLOR, BOARD_Y, BUTTON, BUTTON_COLOR, CELL, CLEAR_POINTS, CLEAR_SECONDS, DONE_COLOR, DUST_COLOR,
  GOAL_POINTS, LEVELS, MOVES, ROUND_MS, SLIDE_SECONDS, SWIPE_DISTANCE, TIME_POINTS,
} from "./core.js";
import { createRound, point } from "./kit.js";
import { render } from "./render.js";

const KEYS = { ArrowUp: "U", ArrowDown: "D", ArrowLeft: "L", ArrowRight: "R", KeyW: "U", KeyS: "D", KeyA: "L", KeyD: "R" };
const centre = ({ c, r }) => ({ x: 270 + (c - 2) * CELL, y: BOARD_Y + (r - 2) * CELL });
const piece = (c, r) => ({ c, r, ...centre({ c, r }) });
const at = (list, { c, r }) => list.find((other) => other.c === c && other.r === r);
const ahead = ({ c, r }, [dc, dr]) => ({ c: c + dc, r: r + dr });
const letterOf = (dx, dy) => (Math.abs(dx) > Math.abs(dy) ? (dx > 0 ? "R" : "L") : dy > 0 ? "D" : "U");
const signature = ({ hero, boxes }) => `${hero.c},${hero.r}|${boxes.map(({ c, r }) => `${c},${r}`).sort().join(";")}`;

/** Moves the hero by one cell. Returns "walk", "push", or null when blocked. */
function move({ hero, boxes, walls }, letter) {
  const next = ahead(hero, MOVES[letter]);
  const beyond = ahead(next, MOVES[letter]);
  const crate = at(boxes, next);
  if (at(walls, next) || (crate && (at(walls, beyond) || at(boxes, beyond)))) return null;
  if (crate) Object.assign(crate, beyond);
  Object.assign(hero, next);
  return crate ? "push" : "walk";
}

function build(level) {
  const place = ([c, r]) => piece(c, r);
  const pieces = () => ({ hero: place(level.hero), boxes: level.boxes.map(place) });
  const goals = level.goals.map(place);
  const walls = level.walls.map(place);
  for (let r = -1; r <= 5; r++) {
    for (let c = -1; c <= 5; c++) if (c < 0 || r < 0 || c > 4 || r > 4) walls.push(piece(c, r));
  }

  // The next letter for each position along the solution.
  const hints = {};
  const trial = { ...pieces(), walls };
  for (const letter of level.solution) {
    hints[signature(trial)] = letter;
    move(trial, letter);
  }
  return { ...pieces(), goals, walls, hints, slide: 0, pause: 0, queued: null };
}

export default function createGame(ctx) {
  const { audio, particles, camera } = ctx.getEngine();
  const round = createRound(ctx, { limitMs: ROUND_MS, timeUpWins: false });
  const { award } = round;
  const state = {};
  const puff = ({ x, y }, color, count) => particles.burst({ x, y, color, count });

  const load = (level) => Object.assign(state, { level, covered: 0, anchor: null }, build(LEVELS[level]));
  const reset = () => load(0);

  function retry() {
    for (const thing of [state.hero, ...state.boxes]) puff(thing, "#ffffff", 8);
    Object.assign(state, build(LEVELS[state.level]), { anchor: null });
    audio.play("jump");
  }

  // One step for each swipe or key press.
  function readMove(input) {
    const { pointer } = input;
    let letter = KEYS[Object.keys(KEYS).find((code) => input.wasPressed(code))] ?? null;
    if (pointer.pressed) state.anchor = point(pointer);
    if (state.anchor) {
      const dx = pointer.x - state.anchor.x;
      const dy = pointer.y - state.anchor.y;
      const swiped = Math.hypot(dx, dy) >= SWIPE_DISTANCE;
      if (swiped) letter = letterOf(dx, dy);
      if (swiped || !pointer.down) state.anchor = null;
    }
    return letter;
  }

  function walk(letter) {
    const result = move(state, letter);
    state.queued = null;
    audio.play(result === "push" ? "hit" : "tap");
    if (result !== "walk") camera.shake(2);
    if (!result) return;
    state.slide = SLIDE_SECONDS;
    puff({ x: state.hero.x, y: state.hero.y + 22 }, DUST_COLOR, result === "push" ? 8 : 3);
  }

  function land() {
    const { boxes, goals } = state;
    for (const crate of boxes) {
      const done = Boolean(at(goals, crate));
      const arrived = done && !crate.done;
      crate.done = done;
      if (!arrived) continue;
      const covered = boxes.filter((other) => at(goals, other)).length;
      puff(crate, DONE_COLOR, 12);
      if (covered > state.covered) {
        state.covered = covered;
        award(crate, GOAL_POINTS);
      } else audio.play("coin");
    }
    if (!boxes.every((crate) => crate.done)) return;
    state.pause = CLEAR_SECONDS;
    award({ x: 270, y: 320 }, CLEAR_POINTS);
    [ACCENT_COLOR, DONE_COLOR, BUTTON_COLOR].forEach((color, i) => puff({ x: 130 + i * 140, y: 300 }, color, 18));
    audio.play("win");
  }

  function advance() {
    if (state.level + 1 < LEVELS.length) return load(state.level + 1);
    const bonus = Math.round(Math.ceil((ROUND_MS - round.elapsedMs) / 1000) * TIME_POINTS);
    if (bonus > 0) award({ x: 270, y: 220 }, bonus);
    round.finish(true);
  }

  function step(dt) {
    const input = ctx.getInput();
    const { pointer } = input;
    const letter = readMove(input);
    if (state.pause > 0) {
      round.elapsedMs -= dt * 1000; // The clock rests between levels.
      if ((state.pause -= dt) <= 0) advance();
      return;
    }
    const onButton =
      Math.abs(pointer.x - BUTTON.x) < BUTTON.width / 2 + 10 && Math.abs(pointer.y - BUTTON.y) < BUTTON.height / 2 + 10;
    if ((pointer.pressed && onButton) || input.wasPressed("Space")) return retry();
    if (letter) state.queued = letter;
    if (state.slide > 0) {
      const share = Math.min(1, dt / state.slide);
      for (const thing of [state.hero, ...state.boxes]) {
        const { x, y } = centre(thing);
        thing.x += (x - thing.x) * share;
        thing.y += (y - thing.y) * share;
      }
      if ((state.slide -= dt) <= 0) land();
    } else if (state.queued) walk(state.queued);
  }

  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, state)),
    destroy() {},
    _forensicsView: () => ({
      ...round.view(),
      busy: round.phase === "playing" && (state.slide > 0 || state.pause > 0),
      hero: point(state.hero),
      boxes: state.boxes.map(point),
      goals: state.goals.map(point),
      level: state.level + 1,
      reset: point(BUTTON),
      nextMove: state.hints[signature(state)] ?? "reset",
    }),
  };
}
