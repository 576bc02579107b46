import { GRAVITY, JUMP_SPEED, RUN_SPEED } from "./core.js";

// Jumps so that the top of the arc is over the obstacle, and holds the key all the way up.
export default function bot({ hero, next, pace }) {
  if (!next || next.x < hero.x) return [];
  const riseMs = (1000 * JUMP_SPEED) / GRAVITY / pace;
  const arriveMs = (1000 * (next.x - hero.x)) / RUN_SPEED / pace;
  return [
    { type: "wait", ms: Math.max(0, arriveMs - riseMs) },
    { type: "keyDown", code: "Space" },
    { type: "wait", ms: riseMs + 50 },
    { type: "keyUp", code: "Space" },
  ];
}
