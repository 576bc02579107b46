import { GRAVITY, JUMP_CUT, JUMP_SPEED, PLATFORMS, RUN_SPEED } from "./core.js";

/** How far a running jump carries, if the key is held for `hold` frames, until it comes down to `rise` above its start. */
function carry(hold, rise) {
  let [frames, height, speed] = [0, 0, JUMP_SPEED];
  while (speed > 0 || height > rise) {
    if (frames++ === hold && speed > 0) speed *= JUMP_CUT;
    speed -= GRAVITY / 60;
    height += speed / 60;
    if (speed <= 0 && speed > -GRAVITY / 60 && height < rise) return 0;
  }
  return (frames * RUN_SPEED) / 60;
}

// Runs to the edge, jumps while still running, and lets go of the jump key in time to land on the next platform.
export default function bot({ worldX, platform }) {
  if (platform < 0) return [{ type: "wait", frames: 2 }];
  const [[left, top, width], [nextLeft, nextTop]] = PLATFORMS.slice(platform);
  const edge = Math.max(worldX, left + width - 6);
  const holds = Array.from({ length: 30 }, (_, i) => i + 1);
  const hold = holds.find((frames) => edge + carry(frames, top - nextTop) > nextLeft + 25) ?? 30;
  return [
    { type: "keyDown", code: "ArrowRight" },
    { type: "wait", frames: Math.max(1, Math.floor(((edge - worldX) * 60) / RUN_SPEED)) },
    { type: "keyDown", code: "Space" },
    { type: "wait", frames: hold },
    { type: "keyUp", code: "Space" },
    { type: "wait", frames: 1 },
  ];
}
