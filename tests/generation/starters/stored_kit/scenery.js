// The backdrop: sky, sun or moon, two layers of skyline, and the ground.
import {
  FAR_COLOR,
  GLOW_COLOR,
  GROUND_COLOR,
  GROUND_Y,
  HORIZON_COLOR,
  MOTE_SPEED,
  NEAR_COLOR,
  SKY_COLOR,
  SKYLINE,
} from "./core.js";
import { circle, sprite } from "./draw.js";

const TILE = 1080; // The skyline repeats after this many pixels.
const scatter = (n) => Math.abs(Math.sin(n * 12.9898) * 43758.5453) % 1;
const wrap = (value, span) => ((value % span) + span) % span;

function skyline(height, parts) {
  const path = new Path2D();
  const width = TILE / parts;
  const top = (i) => GROUND_Y - height * (0.55 + 0.45 * scatter((i % parts) + height));
  const dip = GROUND_Y - height * 0.35;
  path.moveTo(0, GROUND_Y);
  path.lineTo(0, dip);
  for (let i = 0, x = 0; x < TILE * 1.5; i++, x += width) {
    if (SKYLINE === "hills") path.bezierCurveTo(x + width * 0.3, top(i), x + width * 0.6, top(i), x + width, dip);
    else if (SKYLINE === "peaks") path.lineTo(x + width * 0.5, top(i));
    else {
      const roofs = [
        [0.1, dip],
        [0.1, top(i)],
        [0.5, top(i)],
        [0.5, top(i + 2) + 30],
        [0.85, top(i + 2) + 30],
        [0.85, dip],
      ];
      for (const [along, y] of roofs) path.lineTo(x + width * along, y);
    }
    path.lineTo(x + width, dip);
  }
  path.lineTo(TILE * 2, GROUND_Y);
  return path;
}

const FAR = skyline(330, 4);
const NEAR = skyline(190, 5);
let sky;

function drawLayer(g, path, color, scroll) {
  const shift = wrap(scroll + 90, TILE);
  g.translate(-shift, 0);
  g.fillStyle = color;
  g.fill(path);
  g.translate(shift, 0);
}

/** `scroll` is how far the camera has moved to the right. */
export function drawScenery(g, ctx, scroll = 0) {
  const seconds = ctx.time() / 1000;
  if (!sky) {
    sky = g.createLinearGradient(0, 0, 0, GROUND_Y - 120);
    sky.addColorStop(0, SKY_COLOR);
    sky.addColorStop(1, HORIZON_COLOR);
  }
  g.fillStyle = sky;
  g.fillRect(0, 0, ctx.width, GROUND_Y);
  for (const [radius, alpha] of [
    [96, 0.1],
    [68, 0.16],
    [44, 0.85],
  ]) {
    g.globalAlpha = alpha;
    circle(g, 420, 215, radius, GLOW_COLOR);
  }
  g.globalAlpha = 0.55;
  for (let i = 1; i <= 14; i++) {
    const size = 3 + Math.sin(seconds * 2 + i);
    g.fillRect(
      wrap(scatter(i) * ctx.width - scroll * 0.05, ctx.width),
      wrap(i * 53 + seconds * MOTE_SPEED, GROUND_Y),
      size,
      size,
    );
  }
  g.globalAlpha = 0.4;
  for (let i = 0; i < 3; i++) {
    sprite(
      g,
      ctx.getImage("skyDecor"),
      wrap(170 + i * 410 - seconds * (5 + i * 2) - scroll * 0.08, 700) - 80,
      190 + i * 125,
      130 - i * 28,
    );
  }
  g.globalAlpha = 1;
  drawLayer(g, FAR, FAR_COLOR, scroll * 0.12);
  // Trees stand in the haze behind the near skyline, so that nobody takes one for an obstacle.
  g.globalAlpha = 0.55;
  for (const [x, size] of [
    [126, 140],
    [342, 110],
    [774, 130],
  ]) {
    sprite(g, ctx.getImage("tallDecor"), wrap(x + 100 - scroll * 0.3, TILE) - 100, GROUND_Y - 70 - size * 0.33, size);
  }
  g.globalAlpha = 1;
  drawLayer(g, NEAR, NEAR_COLOR, scroll * 0.3);
  g.fillStyle = GROUND_COLOR;
  g.fillRect(0, GROUND_Y, ctx.width, ctx.height - GROUND_Y);
  g.fillStyle = "#ffffff30";
  g.fillRect(0, GROUND_Y, ctx.width, 10);
  for (let i = 0; i < 4; i++)
    sprite(g, ctx.getImage("smallDecor"), wrap(75 + i * 150 - scroll, 600) - 30, GROUND_Y + 52 + (i % 2) * 26, 38);
}
