import {
  BOARD,
  BOUNTY,
  ENEMY_HEALTH,
  ENEMY_SPEED,
  FIRST_WAVE_MS,
  HEALTH_STEP,
  MAPS,
  RANGE,
  RANGE_STEP,
  RATE_STEP,
  RELOAD_MS,
  SHOP_BUTTON,
  SPAWN_MS,
  START_COINS,
  TEXT,
  TOWER_DAMAGE,
  TOWER_PRICES,
  UPGRADES,
  WAVE_GAP_MS,
  WAVE_SIZE,
  WAVES,
} from "./core.js";
import { COLORS, createGrid, createRound, createShop, distance, point, popup } from "./kit.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const { audio, particles } = ctx.getEngine();
  const shop = createShop(ctx, UPGRADES, { coins: START_COINS });
  const round = createRound(ctx, { levels: MAPS.length, buttons: () => [{ id: "shop", label: TEXT.shop, ...SHOP_BUTTON, key: "KeyU", onTap: shop.open }] });
  const range = () => (RANGE + RANGE_STEP * shop.level("range")) * state.grid.size;
  let state;

  function reset() {
    const rows = MAPS[round.level - 1];
    const grid = createGrid(rows[0].length, rows.length, BOARD);
    const sign = ({ col, row }) => rows[row][col] ?? ".";
    const [start, home] = ["S", "E"].map((wanted) => grid.cells.find((cell) => sign(cell) === wanted));
    const way = start && home && grid.path(start, home, (cell) => sign(cell) !== ".");
    if (!way) throw new Error(`Map ${round.level} has no road from S to E.`);
    const plots = grid.cells.filter((cell) => sign(cell) === ".");
    state = { grid, rows, plots, road: [start, ...way], towers: [], enemies: [], wave: 1, sent: 0, nextId: 1, untilSpawn: FIRST_WAVE_MS };
    shop.reset();
  }

  function build(cell) {
    if (!state.plots.includes(cell)) return;
    const tower = state.towers.find((each) => each.cell === cell) ?? { cell, ...point(cell), level: 0, untilShot: 0, firedAt: -Infinity };
    const price = TOWER_PRICES[tower.level];
    if (price === undefined) return;
    if (!shop.spend(price)) return popup(cell, TEXT.poor.replace("#", price), COLORS.danger);
    if (!tower.level) state.towers.push(tower);
    Object.assign(tower, { level: tower.level + 1, builtAt: ctx.time() });
    particles.burst({ ...point(cell), color: COLORS.gold });
    audio.play("jump");
  }

  const waveIsOut = () => state.sent === WAVE_SIZE + state.wave - 1;

  function spawn() {
    if (waveIsOut()) Object.assign(state, { wave: state.wave + 1, sent: 0 });
    const health = ENEMY_HEALTH + HEALTH_STEP * (state.wave - 1);
    state.enemies.push({ id: state.nextId++, ...point(state.road[0]), along: 0, health, fullHealth: health, hitAt: -Infinity });
    state.sent += 1;
    state.untilSpawn = waveIsOut() ? WAVE_GAP_MS : SPAWN_MS;
  }

  /** False once it has reached the home. */
  function march(enemy, dt) {
    enemy.along += ENEMY_SPEED * dt;
    const [from, to] = [state.road[Math.floor(enemy.along)], state.road[Math.floor(enemy.along) + 1]];
    if (!to) round.hurt(enemy);
    else Object.assign(enemy, { x: from.x + (to.x - from.x) * (enemy.along % 1), y: from.y + (to.y - from.y) * (enemy.along % 1) });
    return Boolean(to);
  }

  function fire(tower) {
    const reach = range();
    const target = state.enemies.find((enemy) => distance(enemy, tower) <= reach);
    if (!target) return;
    Object.assign(tower, { untilShot: RELOAD_MS / (1 + RATE_STEP * shop.level("rate")), firedAt: ctx.time(), target });
    Object.assign(target, { health: target.health - TOWER_DAMAGE[tower.level - 1], hitAt: ctx.time() });
    if (target.health > 0) return;
    state.enemies = state.enemies.filter((enemy) => enemy !== target);
    shop.coins += BOUNTY;
    round.award();
    popup(target, `+${BOUNTY}`);
  }

  function step(dt) {
    const { pointer } = ctx.getInput();
    const allSent = state.wave === WAVES && waveIsOut();
    if (pointer.pressed) build(state.grid.at(pointer));
    if (!allSent && (state.untilSpawn -= dt * 1000) <= 0) spawn();
    state.enemies = state.enemies.filter((enemy) => march(enemy, dt));
    for (const tower of state.towers) if ((tower.untilShot -= dt * 1000) <= 0) fire(tower);
    if (allSent && !state.enemies.length && round.lives > 0) round.finish(true);
  }

  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, state, shop.coins, range())),
    destroy() {},
    _forensicsView: () => ({
      ...round.view(),
      ...shop.view(),
      wave: state.wave,
      rows: state.rows,
      firstCell: point(state.grid.cells[0]),
      cellSize: state.grid.size,
      home: point(state.road[state.road.length - 1]),
      towers: state.towers.map(({ x, y, level }) => ({ x, y, level })),
      enemies: state.enemies.map(({ id, x, y, health }) => ({ id, x: Math.round(x), y: Math.round(y), health })),
    }),
  };
}
