const MOST_POSITIONS = 40000;
const [BLOCKED, FREE, REACHED] = [0, 1, 2];

/** A breadth-first search over pushes, so that a level that a creator paints is solved too. Cells are numbered by row. */
function solve({ rows, hero, crates }, width) {
  const signs = rows.map((row) => row.padEnd(width, "#")).join("");
  const ways = [1, -1, width, -width];
  const isWall = (at) => (signs[at] ?? "#") === "#";
  const goals = [...signs].flatMap((sign, at) => ("o*+".includes(sign) ? [at] : []));
  // A crate can only be of use where it could be pulled to from a mark.
  const useful = new Set(goals);
  for (const at of useful) for (const way of ways) if (!isWall(at + way) && !isWall(at + 2 * way)) useful.add(at + way);
  const number = ({ col, row }) => row * width + col;
  const floor = Uint8Array.from(signs, (sign) => sign !== "#");
  const [queue, seen] = [[{ at: number(hero), boxes: crates.map(number), taps: [] }], new Set()];
  const tapsTo = (position) => (position ? [...tapsTo(position.before), ...position.taps] : []);
  for (const position of queue) {
    const { at, boxes } = position;
    if (boxes.every((box) => goals.includes(box))) return tapsTo(position);
    const [cells, reach] = [floor.slice(), [at]];
    for (const box of boxes) cells[box] = BLOCKED;
    cells[at] = REACHED;
    for (const cell of reach) {
      for (const way of ways) {
        if (cells[cell + way] !== FREE) continue;
        cells[cell + way] = REACHED;
        reach.push(cell + way);
      }
    }
    const name = String.fromCharCode.apply(null, cells);
    if (seen.has(name) || seen.size > MOST_POSITIONS) continue;
    seen.add(name);
    for (const box of boxes) {
      for (const way of ways) {
        if (cells[box - way] !== REACHED || cells[box + way] === BLOCKED || !useful.has(box + way)) continue;
        const taps = box - way === at ? [box] : [box - way, box];
        queue.push({ at: box, boxes: boxes.map((other) => (other === box ? box + way : other)), taps, before: position });
      }
    }
  }
  return [];
}

export default function bot(view) {
  const { rows, hero, cellSize } = view;
  const width = Math.max(...rows.map((row) => row.length)) + 1; // A wall on the right keeps the rows apart.
  const steps = solve(view, width).flatMap((cell) => [
    { type: "wait", ms: 150 },
    { type: "press", x: hero.x + ((cell % width) - hero.col) * cellSize, y: hero.y + (Math.floor(cell / width) - hero.row) * cellSize },
    { type: "wait", ms: 30 },
    { type: "release" },
  ]);
  return [...steps, { type: "wait", ms: steps.length ? 200 : 60000 }];
}
