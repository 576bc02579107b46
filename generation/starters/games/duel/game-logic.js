import {
  GOAL_WIDTH,
  KEY_SPEED,
  KEYS,
  PLAYER_COLORS,
  PLAYER_RADIUS,
  PLAYER_SPEED,
  PUCK_DRAG,
  PUCK_RADIUS,
  PUCK_SPEED,
  RALLY_MS,
  SERVE_GAP,
  SERVE_MS,
  START_GAP,
  TABLE,
  TARGET,
  TEXT,
} from "./core.js";
import { clamp, createRound, createTrail, distance, flash, point } from "./kit.js";
import { render } from "./render.js";

const MIDDLE = { x: (TABLE.left + TABLE.right) / 2, y: (TABLE.top + TABLE.bottom) / 2 };
const SIDES = [1, -1]; // The first player is at the bottom.

export default function createGame(ctx) {
  const { audio } = ctx.getEngine();
  const standing = () => `${state.players[0].goals} : ${state.players[1].goals}`;
  const round = createRound(ctx, { limitMs: RALLY_MS, timeUpWins: false, stats: () => ({ [TEXT.goals]: standing() }) });
  let state;

  function reset() {
    const players = SIDES.map((side) => ({ side, x: MIDDLE.x, y: MIDDLE.y + side * START_GAP, vx: 0, vy: 0, goals: 0, finger: null }));
    state = { players };
    serve(players[0], 0);
  }

  function serve({ side }, pause) {
    Object.assign(state, { puck: { x: MIDDLE.x, y: MIDDLE.y + side * SERVE_GAP, vx: 0, vy: 0 }, trail: createTrail(), pause });
  }

  /** A finger belongs to the half in which it came down, wherever it goes after that. */
  function move(player, keys, dt) {
    const { pointers, isDown } = ctx.getInput();
    const fresh = pointers.find(({ pressed, y }) => pressed && (y >= MIDDLE.y ? 1 : -1) === player.side);
    const finger = fresh ?? pointers.find(({ id, down, pressed }) => id === player.finger && down && !pressed);
    const [left, right, up, down] = keys.map((code) => isDown(code) * KEY_SPEED * dt);
    const wish = finger ?? { x: player.x + right - left, y: player.y + down - up };
    const [top, bottom] = player.side > 0 ? [MIDDLE.y, TABLE.bottom] : [TABLE.top, MIDDLE.y];
    const goal = { x: clamp(wish.x, TABLE.left + PLAYER_RADIUS, TABLE.right - PLAYER_RADIUS), y: clamp(wish.y, top + PLAYER_RADIUS, bottom - PLAYER_RADIUS) };
    const share = Math.min(1, (PLAYER_SPEED * dt) / (distance(player, goal) || 1));
    const [dx, dy] = [(goal.x - player.x) * share, (goal.y - player.y) * share];
    Object.assign(player, { x: player.x + dx, y: player.y + dy, vx: dx / dt, vy: dy / dt, finger: finger?.id ?? null });
  }

  function strike(player, puck) {
    const [gap, reach] = [distance(player, puck), PLAYER_RADIUS + PUCK_RADIUS];
    if (gap >= reach) return;
    const [nx, ny] = gap ? [(puck.x - player.x) / gap, (puck.y - player.y) / gap] : [0, -player.side];
    const closing = Math.max(0, (player.vx - puck.vx) * nx + (player.vy - puck.vy) * ny);
    Object.assign(puck, { x: player.x + nx * reach, y: player.y + ny * reach, vx: puck.vx + 2 * closing * nx, vy: puck.vy + 2 * closing * ny });
    if (closing < KEY_SPEED / 4) return;
    player.struckAt = ctx.time();
    audio.play("tap");
  }

  function bounce(puck, place, speed, low, high) {
    const inside = clamp(puck[place], low + PUCK_RADIUS, high - PUCK_RADIUS);
    if (inside !== puck[place]) puck[speed] = Math.abs(puck[speed]) * Math.sign(inside - puck[place]);
    puck[place] = inside;
  }

  function score(at) {
    state.players[at].goals += 1;
    round.award(state.puck);
    round.elapsedMs = 0;
    flash(PLAYER_COLORS[at]);
    serve(state.players[1 - at], SERVE_MS);
  }

  function step(dt) {
    const { players, puck } = state;
    players.forEach((player, at) => move(player, KEYS[at], dt));
    if ((state.pause -= dt * 1000) > 0) return;
    for (const player of players) strike(player, puck);
    const slowing = Math.min(1 - PUCK_DRAG * dt, PUCK_SPEED / Math.hypot(puck.vx, puck.vy));
    Object.assign(puck, { vx: puck.vx * slowing, vy: puck.vy * slowing });
    Object.assign(puck, { x: puck.x + puck.vx * dt, y: puck.y + puck.vy * dt });
    state.trail.add(puck);
    bounce(puck, "x", "vx", TABLE.left, TABLE.right);
    if (Math.abs(puck.x - MIDDLE.x) > GOAL_WIDTH / 2) bounce(puck, "y", "vy", TABLE.top, TABLE.bottom);
    else if (puck.y < TABLE.top || puck.y > TABLE.bottom) score(puck.y < TABLE.top ? 0 : 1);
    const lead = players[0].goals - players[1].goals;
    const over = players.some(({ goals }) => goals >= TARGET) || Math.round(round.elapsedMs) >= RALLY_MS;
    if (over) round.finish(lead !== 0, { title: lead > 0 ? TEXT.first : lead < 0 ? TEXT.second : TEXT.lost, note: `${TEXT.goals} ${standing()}` });
  }

  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, state, MIDDLE)),
    destroy() {},
    _forensicsView: () => ({
      ...round.view(),
      players: state.players.map((player) => ({ ...point(player), goals: player.goals })),
      puck: { ...point(state.puck), speed: Math.round(Math.hypot(state.puck.vx, state.puck.vy)) },
      serving: state.pause > 0,
    }),
  };
}
