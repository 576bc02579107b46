// The score bar. It has a place for each thing that the game has, and is not drawn if there is none.
import { COLORS, panel, text } from "../look.js";
import { pulse } from "../motion.js";
import { ACROSS, DANGER_COLOR, LEVEL_STEP, LIVES, SCORE_LABEL, WORDS } from "../settings.js";
import { box } from "../shapes.js";

const HEART_ROOM = 26;
let heartPath;

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

function drawHearts(g, x, room, lives) {
  const counted = Math.max(LIVES, lives) * HEART_ROOM > room - 14;
  const count = counted ? 1 : Math.max(LIVES, lives);
  heartPath ??= new Path2D("M0 11C-22-3-9-19 0-7C9-19 22-3 0 11Z");
  for (let at = 0; at < count; at++) {
    const place = counted ? x - 20 : x + (at - (count - 1) / 2) * (HEART_ROOM + 2);
    g.fillStyle = at < lives ? DANGER_COLOR || COLORS.danger : "#88888850";
    g.translate(place, 52);
    g.fill(heartPath);
    g.translate(-place, -52);
  }
  if (counted) text(g, lives, x + 18, 52, 28, COLORS.ink, 48);
}

function drawStat(g, x, room, label, value, size = 28, color = COLORS.ink) {
  if (label) text(g, label, x, 33, 16, COLORS.soft, room - 14);
  text(g, value, x, label ? 60 : 52, size, color, room - 14);
}

/** In the kit's units. `indent` is kept free on the left. */
export function drawBar(g, ctx, round, stats, indent) {
  const { limitMs, goal, levels } = round;
  const hasScore = Boolean(SCORE_LABEL || goal);
  const level = (levels > 1 || LEVEL_STEP > 0) && WORDS.level.replace("#", levels ? `${round.level}/${levels}` : round.level);
  const labels = stats ? Object.keys(stats) : [];
  const count = hasScore + Boolean(limitMs || level) + labels.length + (LIVES > 0);
  if (!count) return;
  const room = Math.min(count === 1 ? 240 : 176, (ACROSS - 56 - indent) / count);
  const middle = Math.max(ACROSS / 2, indent + 28 + (count * room) / 2);
  let x = middle - ((count + 1) * room) / 2;
  panel(g, middle, 52, count * room + 16, 72);
  if (hasScore) {
    const times = round.multiplier() > 1 ? ` ×${round.multiplier()}` : "";
    drawStat(g, (x += room), room, SCORE_LABEL + times, goal ? `${round.score} / ${goal}` : `${round.score}`, pulse(ctx, round.scoredAt) ? 33 : 28);
  }
  if (limitMs) {
    const left = Math.max(0, limitMs - round.elapsedMs);
    const color = left < 5000 ? COLORS.danger : COLORS.ink;
    drawStat(g, (x += room), room, level, clock(Math.ceil(left / 1000)), 28, color);
    box(g, x, 77, (room - 50) * Math.min(1, left / limitMs), 3, 0, color);
  } else if (level) drawStat(g, (x += room), room, "", level, 23);
  for (const label of labels) drawStat(g, (x += room), room, label, `${stats[label]}`);
  if (LIVES > 0) drawHearts(g, x + room, room, round.lives);
}
