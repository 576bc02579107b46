import { MOVES } from "./core.js";

// One swipe along the solution, or a tap on the button after straying from it.
export default function bot({ busy, nextMove, reset }) {
  if (busy || !nextMove) return [];
  const pause = { type: "wait", ms: 50 };
  const finish = [pause, { type: "release" }, { type: "wait", ms: 300 }];
  if (nextMove === "reset") return [{ type: "press", x: reset.x, y: reset.y }, ...finish];
  const [dx, dy] = MOVES[nextMove];
  return [{ type: "press", x: 270, y: 490 }, pause, { type: "move", x: 270 + dx * 80, y: 490 + dy * 80 }, ...finish];
}
