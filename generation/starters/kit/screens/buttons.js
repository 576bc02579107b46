// A button is plain data in stage pixels. This finds the one that is pressed, and draws it.
import { COLORS, panel, paragraph, text } from "../look.js";
import { pulse } from "../motion.js";
import { UNIT } from "../settings.js";
import { box, inUnits, sprite } from "../shapes.js";

const [BUTTON_WIDTH, BUTTON_HEIGHT] = [200 * UNIT, 72 * UNIT];
let lastPress = { x: 0, y: 0, at: -Infinity };
let starPath;

/** A button that is laid out in the kit's units. */
export const placed = (button, x, y, width, height) => ({ ...button, x: x * UNIT, y: y * UNIT, width: width * UNIT, height: height * UNIT });

export const holds = ({ x, y, width = BUTTON_WIDTH, height = BUTTON_HEIGHT }, pointer) =>
  Math.abs(pointer.x - x) <= width / 2 && Math.abs(pointer.y - y) <= height / 2;

export function press(ctx, button) {
  if (button.disabled) return;
  lastPress = { x: button.x, y: button.y, at: ctx.time() };
  ctx.getEngine().audio.play("tap");
  button.onTap?.();
}

/** Presses the button under a new touch, or else the one whose key went down. The game does not get that touch too. */
export function pressButtons(ctx, buttons) {
  const { pointer, pointers, wasPressed } = ctx.getInput();
  const touched = pointer.pressed && buttons.filter((button) => holds(button, pointer)).pop();
  const chosen = touched || buttons.find(({ key }) => key && wasPressed(key));
  if (touched) for (const finger of [pointer, ...pointers]) if (holds(touched, finger)) finger.pressed = false;
  if (chosen) press(ctx, chosen);
  return Boolean(chosen);
}

export function drawStars(g, x, y, size, lit) {
  starPath ??= new Path2D("M0-10 3.2-4 9.8-3 5.1 1.9 6.2 8.5 0 5.5-6.2 8.5-5.1 1.9-9.8-3-3.2-4Z");
  for (let at = 0; at < 3; at++) {
    g.save();
    g.translate(x + (at - 1) * size * 1.1, y);
    g.scale(size / 20, size / 20);
    g.fillStyle = at < lit ? COLORS.gold : "#88888850";
    g.fill(starPath);
    g.restore();
  }
}

function drawFace(g, ctx, { label = "", note, badge, image, stars }, x, y, width, height, color) {
  const picture = image && ctx.getImage(image);
  if (picture && label === "") return sprite(g, picture, x, y, Math.min(width, height) * 0.72);
  if (picture && width > height * 1.7) {
    sprite(g, picture, x - width / 2 + height * 0.5, y, height * 0.68);
    [x, width] = [x + height * 0.4, width - height * 0.8];
  } else if (picture) {
    sprite(g, picture, x, y - height * 0.2, height * 0.48);
    [y, height] = [y + height * 0.24, height * 0.5];
  }
  if (badge !== undefined) {
    text(g, badge, x + width / 2 - 52, y, 26, color, 80);
    [x, width] = [x - 42, width - 84];
  }
  if (stars !== undefined) drawStars(g, x, y + height * 0.24, Math.min(24, width / 4.4), stars);
  else if (note) paragraph(g, note, x, y + height * 0.22, width - 24, height * 0.44, 18, color);
  if (stars !== undefined || note) [y, height] = [y - height * 0.17, height * 0.56];
  paragraph(g, label, x, y + 1, width - 24, height - 6, note ? 24 : 28, color);
}

export function drawButton(g, ctx, button, marked = button.selected) {
  const [x, y] = [button.x / UNIT, button.y / UNIT];
  const [width, height] = [(button.width ?? BUTTON_WIDTH) / UNIT, (button.height ?? BUTTON_HEIGHT) / UNIT];
  const color = button.color ?? (button.disabled ? COLORS.tile : COLORS.accent);
  const dip = lastPress.x === button.x && lastPress.y === button.y ? 5 * pulse(ctx, lastPress.at) : 0;
  const isPlain = color === COLORS.panel || color === COLORS.tile;
  inUnits(g, () => {
    if (marked) box(g, x, y + 2, width + 18, height + 22, 14, COLORS.gold);
    panel(g, x, y + dip, width, height, color);
    drawFace(g, ctx, button, x, y + dip, width, height, !isPlain ? COLORS.onAccent : button.disabled ? COLORS.soft : COLORS.ink);
  });
}
