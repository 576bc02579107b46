// Where things are: scenes, a grid with paths over it, and a camera.
import { clamp } from "./maths.js";
import { wipe } from "./motion.js";
import { STAGE_HEIGHT, STAGE_WIDTH, TOP, UNIT } from "./settings.js";

/** Each scene may have enter(), step(dt), draw(g) and buttons(). */
export function createScenes(table) {
  const scenes = {
    name: Object.keys(table)[0],
    go(name) {
      if (!table[name]) throw new Error(`There is no scene "${name}". The scenes are: ${Object.keys(table).join(", ")}`);
      scenes.name = name;
      wipe();
      table[name].enter?.();
    },
    step: (dt) => table[scenes.name].step?.(dt),
    draw: (g) => table[scenes.name].draw?.(g),
    buttons: () => table[scenes.name].buttons?.() ?? [],
  };
  return scenes;
}

/** Square cells, as large as fit. A cell is one object for good, so cells can be compared and given fields. */
export function createGrid(columns, rows, { left = 20 * UNIT, top = TOP, right = STAGE_WIDTH - 20 * UNIT, bottom = STAGE_HEIGHT - 20 * UNIT } = {}) {
  const size = Math.floor(Math.min((right - left) / columns, (bottom - top) / rows));
  const [firstX, firstY] = [(left + right - columns * size) / 2, (top + bottom - rows * size) / 2];
  const cells = Array.from({ length: columns * rows }, (_, at) => {
    const [col, row] = [at % columns, Math.floor(at / columns)];
    return { col, row, x: firstX + (col + 0.5) * size, y: firstY + (row + 0.5) * size };
  });
  const cell = (col, row) => (col >= 0 && col < columns && cells[row * columns + col]) || null;
  const around = ({ col, row }) => [cell(col + 1, row), cell(col, row + 1), cell(col - 1, row), cell(col, row - 1)].filter(Boolean);

  /** A shortest way by sides, without `from` and with `to`. LittleJS's finder also walks corner to corner. */
  function path(from, to, isOpen = () => true) {
    const goal = cell(to.col, to.row);
    const cameFrom = new Map([[cell(from.col, from.row), null]]);
    for (const here of cameFrom.keys()) {
      if (here === goal) break;
      for (const next of around(here)) if (!cameFrom.has(next) && isOpen(next)) cameFrom.set(next, here);
    }
    if (!cameFrom.has(goal)) return null;
    const steps = [];
    for (let step = goal; cameFrom.get(step); step = cameFrom.get(step)) steps.push(step);
    return steps.reverse();
  }

  return { size, cells, cell, around, path, at: ({ x, y }) => cell(Math.floor((x - firstX) / size), Math.floor((y - firstY) / size)) };
}

/** `x` and `y` are the stage's top left corner in a world of this size. */
export function createCamera(width, height) {
  const camera = {
    x: 0,
    y: 0,
    /** Without `dt` it jumps there. */
    follow(target, dt = 1) {
      const share = Math.min(1, 8 * dt);
      camera.x += (clamp(target.x - STAGE_WIDTH / 2, 0, Math.max(0, width - STAGE_WIDTH)) - camera.x) * share;
      camera.y += (clamp(target.y - STAGE_HEIGHT / 2, 0, Math.max(0, height - STAGE_HEIGHT)) - camera.y) * share;
    },
    draw(g, drawWorld) {
      g.save();
      g.translate(-camera.x, -camera.y);
      drawWorld();
      g.restore();
    },
    toStage: ({ x, y }) => ({ x: Math.round(x - camera.x), y: Math.round(y - camera.y) }),
    toWorld: ({ x, y }) => ({ x: x + camera.x, y: y + camera.y }),
  };
  return camera;
}
