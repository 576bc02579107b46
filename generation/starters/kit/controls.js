// Common ways to read the player, each by finger and by keys.
import { clamp } from "./maths.js";
import { UNIT } from "./settings.js";

const KEY_SPEED = 620;
const SWIPE_UNITS = 28;
const WAYS = [["ArrowLeft", "KeyA", -1, 0], ["ArrowRight", "KeyD", 1, 0], ["ArrowUp", "KeyW", 0, -1], ["ArrowDown", "KeyS", 0, 1]];
let swipeFrom = null;

export const tapped = (input) => input.pointer.pressed || input.wasPressed("Space") || input.wasPressed("Enter");

/** Eases `body.x` towards the pointer, or along the arrow keys. */
export function steer(ctx, body, ease, dt) {
  const { pointer, isDown } = ctx.getInput();
  const keys = (isDown("ArrowRight") || isDown("KeyD")) - (isDown("ArrowLeft") || isDown("KeyA"));
  const moved = pointer.x !== (body.pointerX ?? pointer.x);
  body.pointerX = pointer.x;
  body.goalX = clamp(pointer.down || moved ? pointer.x : (body.goalX ?? body.x) + keys * KEY_SPEED * dt, 40, ctx.width - 40);
  body.lean = (body.goalX - body.x) / ctx.width;
  body.x += (body.goalX - body.x) * Math.min(1, ease * dt);
}

export function arrow(input) {
  const way = WAYS.find(([first, second]) => input.wasPressed(first) || input.wasPressed(second));
  return way ? { x: way[2], y: way[3] } : null;
}

/** The direction of a swipe or an arrow key, in the one frame in which it is made. */
export function swipe(ctx) {
  const input = ctx.getInput();
  const { x, y, pressed, down, released } = input.pointer;
  if (pressed) swipeFrom = { x, y };
  else if (!down && !released) swipeFrom = null;
  if (!swipeFrom || Math.hypot(x - swipeFrom.x, y - swipeFrom.y) < SWIPE_UNITS * UNIT) return arrow(input);
  const [across, along] = [x - swipeFrom.x, y - swipeFrom.y];
  swipeFrom = null;
  return Math.abs(across) > Math.abs(along) ? { x: Math.sign(across), y: 0 } : { x: 0, y: Math.sign(along) };
}
