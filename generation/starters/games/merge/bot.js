import { JAR } from "./core.js";

const CAREFUL_DROPS = 14;

/** Drops on the highest ball of the same kind. Then it fills the jar, since the game must be shown to end. */
export default function bot({ held, balls, canDrop }, memory) {
  if (!canDrop) return [{ type: "wait", ms: 50 }];
  const [twin] = balls.filter(({ rank }) => rank === held.rank).sort((one, other) => one.y - other.y);
  memory.drops = (memory.drops ?? 0) + 1;
  const x = twin && memory.drops <= CAREFUL_DROPS ? twin.x : JAR.left + ((memory.drops * 0.38) % 1) * (JAR.right - JAR.left);
  return [{ type: "press", x, y: 500 }, { type: "wait", ms: 30 }, { type: "release" }, { type: "wait", ms: 400 }];
}
