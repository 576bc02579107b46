/** A way on from `trail` through every tile, found by trying each neighbour in turn. */
function solve(trail, tiles) {
  if (trail.length === tiles.length) return trail;
  const last = trail[trail.length - 1];
  for (const tile of tiles) {
    if (trail.includes(tile) || Math.abs(tile.col - last.col) + Math.abs(tile.row - last.row) > 1) continue;
    const solved = solve([...trail, tile], tiles);
    if (solved) return solved;
  }
  return null;
}

// One whole stroke for each board.
export default function bot({ busy, tiles, start }) {
  if (busy) return [];
  const [first, ...rest] = solve([tiles[start]], tiles).map(({ x, y }) => ({ x, y }));
  const pause = { type: "wait", ms: 150 };
  return [
    { type: "press", ...first },
    pause,
    ...rest.flatMap((tile) => [{ type: "move", ...tile }, pause]),
    { type: "release" },
  ];
}
