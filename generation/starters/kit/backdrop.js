// What is behind the game: the look's own pattern or, if core.js has a SKY_COLOR, a landscape in that look.
// A picture with the key "backdrop" takes the place of either, but for the ground that figures stand on.
import * as core from "./core.js";
import { drawLayers, mix, REPEAT } from "./layers.js";
import { COLORS, look } from "./look.js";
import { scatter, wrap } from "./maths.js";
import { ACROSS, DOWN, STAGE_HEIGHT, STAGE_WIDTH, UNIT } from "./settings.js";
import { inUnits, sprite } from "./shapes.js";
import { skyline, SKYLINE_REPEAT } from "./skyline.js";

const { SKY_COLOR = "", GROUND_COLOR = "#4a9d5b", GROUND_Y = STAGE_HEIGHT - 110 * UNIT } = core;
const { HORIZON_COLOR = mix(SKY_COLOR, "#ffffff", 0.7), GLOW_COLOR = "#fff3b0", SKYLINE = "hills", MOTE_SPEED = 0 } = core;
const { FAR_COLOR = mix(GROUND_COLOR, HORIZON_COLOR, 0.6), NEAR_COLOR = mix(GROUND_COLOR, HORIZON_COLOR, 0.3) } = core;
const MOTES = Array.from({ length: 10 }, (_, at) => scatter(at + 1));
const TREES = [[126, 140], [342, 110], [774, 130]];
let [patternLayers, landscapeLayers] = [];

function landscape(g, base) {
  const colors = { sky: SKY_COLOR, horizon: HORIZON_COLOR, glow: GLOW_COLOR, far: FAR_COLOR, near: NEAR_COLOR, soil: GROUND_COLOR };
  const land = (nearness, block) => skyline(SKYLINE, base + 4, Math.round(base * (nearness ? 0.22 : 0.39)), 4 + nearness, block);
  return look.outdoors(g, { ...colors, base, land, sun: { x: ACROSS - 104, y: 176 } });
}

/** It covers the stage, under a veil that keeps text readable and lets the look and the sky's colour show. */
function drawPicture(g, picture, scroll) {
  const scale = Math.max(STAGE_WIDTH / picture.width, STAGE_HEIGHT / picture.height);
  const [width, height] = [picture.width * scale, picture.height * scale];
  g.drawImage(picture, (STAGE_WIDTH - width) / 2, (STAGE_HEIGHT - height) / 2, width, height);
  g.globalAlpha = SKY_COLOR ? 0.25 : 0.55;
  g.fillStyle = SKY_COLOR || COLORS.back;
  g.fillRect(0, 0, STAGE_WIDTH, STAGE_HEIGHT);
  g.globalAlpha = 1;
  if (SKY_COLOR) inUnits(g, () => drawLayers(g, (landscapeLayers ??= landscape(g, GROUND_Y / UNIT)).ground, wrap(scroll, REPEAT)));
}

function drawLandscape(g, ctx, scroll) {
  const [base, seconds] = [GROUND_Y / UNIT, ctx.time() / 1000];
  const { sky, far, near, ground } = (landscapeLayers ??= landscape(g, base));
  const [cloud, tree, flower] = [ctx.getImage("skyDecor"), ctx.getImage("tallDecor"), ctx.getImage("smallDecor")];
  drawLayers(g, sky);
  g.fillStyle = "#ffffff90";
  for (let at = 0; at < MOTES.length; at++) {
    g.fillRect(wrap(MOTES[at] * ACROSS - scroll * 0.05, ACROSS), wrap(at * 73 + seconds * MOTE_SPEED, base), 3, 3);
  }
  g.globalAlpha = 0.45;
  for (let at = 0; cloud && at < 2; at++) {
    sprite(g, cloud, wrap(170 + at * 350 - seconds * (5 + at * 2) - scroll * 0.08, ACROSS + 160) - 80, base * (0.24 + at * 0.17), 120 - at * 36);
  }
  g.globalAlpha = 1;
  drawLayers(g, far, wrap(scroll * 0.12 + 70, SKYLINE_REPEAT));
  // Trees stand in the haze behind the near skyline, so that nobody takes one for an obstacle.
  g.globalAlpha = 0.55;
  if (tree) for (const [x, size] of TREES) sprite(g, tree, wrap(x + 100 - scroll * 0.3, SKYLINE_REPEAT) - 100, base * 0.92 - size * 0.33, size);
  g.globalAlpha = 1;
  drawLayers(g, near, wrap(scroll * 0.3 + 70, SKYLINE_REPEAT));
  drawLayers(g, ground, wrap(scroll, REPEAT));
  for (let at = 0; flower && at < 3; at++) {
    sprite(g, flower, wrap(90 + (at * (ACROSS + 60)) / 3 - scroll, ACROSS + 60) - 30, base + (DOWN - base) * (0.48 + (at % 2) * 0.18), 36);
  }
}

export function drawPattern(g) {
  g.lineCap = g.lineJoin = "round";
  inUnits(g, () => drawLayers(g, (patternLayers ??= look.backdrop(g))));
}

/** `scroll` is how far the camera has moved to the right. */
export function drawBackdrop(g, ctx, scroll = 0) {
  const picture = ctx.getImage("backdrop");
  g.lineCap = g.lineJoin = "round";
  if (picture) return drawPicture(g, picture, scroll / UNIT);
  if (!SKY_COLOR) return drawPattern(g);
  inUnits(g, () => drawLandscape(g, ctx, scroll / UNIT));
}
