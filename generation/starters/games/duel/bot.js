import { TABLE } from "./core.js";

const MIDDLE = { x: (TABLE.left + TABLE.right) / 2, y: (TABLE.top + TABLE.bottom) / 2 };

/** Plays both sides, a finger each: the one with the puck goes behind it and shoots, and the other stands aside. */
export default function bot({ players, puck, serving }, memory) {
  const steps = players.map((player, finger) => {
    const side = finger ? -1 : 1;
    const far = { x: MIDDLE.x - puck.x, y: (finger ? TABLE.bottom : TABLE.top) - puck.y };
    const length = Math.hypot(far.x, far.y);
    const behind = { x: puck.x - (far.x / length) * 150, y: puck.y - (far.y / length) * 150 };
    const isLinedUp = Math.hypot(player.x - behind.x, player.y - behind.y) < 12;
    const hasPuck = (puck.y - MIDDLE.y) * side > 0 && puck.speed < 60;
    const to = !hasPuck ? { x: TABLE.right - 50, y: MIDDLE.y + side * 300 } : isLinedUp && !serving ? puck : behind;
    return { type: memory.holding ? "move" : "press", finger, x: to.x, y: to.y };
  });
  memory.holding = true;
  return [...steps, { type: "wait", ms: 150 }];
}
