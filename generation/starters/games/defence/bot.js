import { RANGE, TOWER_PRICES } from "./core.js";

const tap = ({ x, y }) => [{ type: "press", x, y }, { type: "wait", ms: 50 }, { type: "release" }, { type: "wait", ms: 250 }];

/** The plots, those that see the most road first. */
function bestPlots({ rows, firstCell, cellSize }) {
  const cells = rows.flatMap((signs, row) => [...signs].map((sign, col) => ({ sign, col, row })));
  const road = cells.filter(({ sign }) => sign !== ".");
  const plot = ({ col, row }) => ({
    x: firstCell.x + col * cellSize,
    y: firstCell.y + row * cellSize,
    sees: road.filter((other) => Math.hypot(other.col - col, other.row - row) <= RANGE).length,
  });
  return cells.filter(({ sign }) => sign === ".").map(plot).sort((one, other) => other.sees - one.sees);
}

export default function bot(view, memory) {
  const { towers, coins, buttons, menu } = view;
  const button = (id) => buttons.find((each) => each.id === id && !each.disabled);
  if (menu) return tap(button("rate") ?? button("back"));
  if (towers.length > 3 && !memory.shopped && coins >= 40) return (memory.shopped = tap(button("shop")));
  memory.plots ??= bestPlots(view);
  const weak = towers.length > 1 && towers.find(({ level }) => level < TOWER_PRICES.length);
  const next = weak || memory.plots.find(({ x, y }) => !towers.some((tower) => tower.x === x && tower.y === y));
  return next && coins >= TOWER_PRICES[next.level ?? 0] ? tap(next) : [{ type: "wait", ms: 300 }];
}
