import { BOARD, MOVES } from "./core.js";

/** Steps from `start` to every cell that it can reach, by "column,row". */
function flood(start, blocked) {
  const steps = new Map([[`${start}`, 0]]);
  const queue = [start];
  for (const cell of queue) {
    for (const [dx, dy] of Object.values(MOVES)) {
      const next = [cell[0] + dx, cell[1] + dy];
      if (!isFree(next, blocked) || steps.has(`${next}`)) continue;
      steps.set(`${next}`, steps.get(`${cell}`) + 1);
      queue.push(next);
    }
  }
  return steps;
}

const isFree = ([x, y], blocked) =>
  x >= 0 && y >= 0 && x < BOARD.columns && y < BOARD.rows && !blocked.has(`${x},${y}`);

// Takes the shortest way to the food that leaves room for the whole body, then waits for the move.
export default function bot({ grid: { body, food, heading }, framesToMove }) {
  const blocked = new Set(body.slice(0, -1).map(String));
  const [best] = Object.entries(MOVES)
    .filter(([, [dx, dy]]) => dx !== -heading[0] || dy !== -heading[1])
    .map(([code, [dx, dy]]) => ({
      code,
      ahead: dx === heading[0] && dy === heading[1],
      cell: [body[0][0] + dx, body[0][1] + dy],
    }))
    .filter(({ cell }) => isFree(cell, blocked))
    .map((option) => {
      const steps = flood(option.cell, blocked);
      return { ...option, room: Math.min(steps.size, 2 * body.length), far: steps.get(`${food}`) ?? 999 };
    })
    .sort((a, b) => b.room - a.room || a.far - b.far || b.ahead - a.ahead);
  const wait = { type: "wait", frames: framesToMove };
  if (!best || best.ahead) return [wait];
  return [{ type: "keyDown", code: best.code }, wait, { type: "keyUp", code: best.code }];
}
