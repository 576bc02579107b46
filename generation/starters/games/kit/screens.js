// What is drawn over the game: the score bar, floating points, and the start and end screens.
import { ACCENT_COLOR, DANGER_COLOR, HELP, LIVES, PANEL_COLOR, SCORE_LABEL, TAGLINE, TEXT, TITLE } from "./core.js";
import { box, circle, paragraph, sprite, text } from "./draw.js";

const HEART = new Path2D("M0 10C-20-3-8-17 0-6C8-17 20-3 0 10Z");
const SOFT_WHITE = "#ffffffc0";
const BADGES = [{ x: 270, y: 215, radius: 78 }, { x: 130, y: 222, radius: 44 }, { x: 410, y: 222, radius: 44 }];

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/** 1 at the moment `at`, fading to 0 over `ms`. */
export const pulse = (ctx, at, ms = 220) => Math.max(0, 1 - (ctx.time() - at) / ms);

/** `cast` lists the image keys shown on the start screen, the main one first. */
export function drawScreens(g, ctx, round, cast) {
  for (const { x, y, words, color, life } of round.popups) {
    g.globalAlpha = Math.min(1, life * 2);
    box(g, x, y - 96 + life * 50, 26 + words.length * 15, 38, 19, PANEL_COLOR);
    text(g, words, x, y - 95 + life * 50, 26, color);
  }
  g.globalAlpha = 0.3 * pulse(ctx, round.hurtAt);
  if (g.globalAlpha) box(g, 270, 480, 540, 960, 0, DANGER_COLOR);
  g.globalAlpha = 1;
  if (round.phase === "playing") drawBar(g, ctx, round);
  else if (round.phase === "ready") drawStart(g, ctx, cast);
  else drawEnd(g, ctx, round);
}

function drawBar(g, ctx, round) {
  const left = Math.max(0, round.limitMs - round.elapsedMs);
  const share = round.limitMs ? Math.min(1, left / round.limitMs) : round.progress();
  box(g, 270, 56, 512, 88, 26, PANEL_COLOR);
  text(g, SCORE_LABEL, 104, 33, 17, SOFT_WHITE, 150);
  text(g, round.goal ? `${round.score} / ${round.goal}` : `${round.score}`, 104, 62, pulse(ctx, round.scoredAt) ? 38 : 32, ACCENT_COLOR, 150);
  text(g, TEXT.level.replace("#", round.level), 270, round.limitMs ? 33 : 50, round.limitMs ? 17 : 24, SOFT_WHITE);
  if (round.limitMs) text(g, clock(Math.ceil(left / 1000)), 270, 62, 32, left < 5000 ? DANGER_COLOR : "#fff");
  if (round.multiplier() > 1) text(g, `×${round.multiplier()}`, 188, 62, 22);
  box(g, 270, 87, 460, 6, 3, "#ffffff26");
  box(g, 40 + 230 * share, 87, 460 * share, 6, 3, ACCENT_COLOR);
  for (let i = 0; i < LIVES; i++) {
    const x = 490 - i * Math.min(30, 170 / LIVES);
    g.fillStyle = i < round.lives ? DANGER_COLOR : "#ffffff26";
    g.translate(x, 50);
    g.fill(HEART);
    g.translate(-x, -50);
  }
}

function drawCard(g, ctx, button) {
  const swell = 6 * Math.sin(ctx.time() / 260);
  box(g, 270, 470, 460, 500, 36, "#00000030");
  box(g, 270, 460, 460, 500, 36, PANEL_COLOR);
  box(g, 270, 714, 280 + swell, 72, 36, "#00000050");
  box(g, 270, 708, 280 + swell, 72, 36, ACCENT_COLOR);
  text(g, button, 270, 709, 30, PANEL_COLOR, 240);
}

function drawStart(g, ctx, cast) {
  drawCard(g, ctx, TEXT.start);
  BADGES.forEach(({ x, y, radius }, i) => {
    const key = cast[Math.min(i, cast.length - 1)];
    circle(g, x, y, radius + 6, key === "hazard" ? DANGER_COLOR : ACCENT_COLOR);
    circle(g, x, y, radius, "#fff8e8");
    sprite(g, ctx.getImage(key), x, y, radius * 1.55, 0.1 * Math.sin(ctx.time() / 350 + i * 2));
  });
  paragraph(g, TITLE, 270, TAGLINE ? 375 : 405, 400, TAGLINE ? 125 : 170, 54, ACCENT_COLOR);
  paragraph(g, TAGLINE, 270, 475, 400, 72, 22, "#fff");
  box(g, 270, 585, 410, 120, 20, "#ffffff14");
  paragraph(g, HELP, 270, 585, 370, 100, 22, SOFT_WHITE);
}

function drawEnd(g, ctx, round) {
  const stars = round.won ? 1 + Math.floor((2 * round.lives) / LIVES) : 0;
  drawCard(g, ctx, round.won ? TEXT.next : TEXT.again);
  text(g, round.won ? TEXT.won : TEXT.lost, 270, 285, 52, round.won ? ACCENT_COLOR : "#fff", 400);
  for (let i = 0; i < 3; i++) {
    const lit = i < stars && !pulse(ctx, round.endedAt, 200 * (i + 1));
    text(g, "★", 175 + i * 95, i === 1 ? 378 : 392, i === 1 ? 104 : 80, lit ? ACCENT_COLOR : "#ffffff26");
  }
  text(g, SCORE_LABEL, 270, 478, 24, SOFT_WHITE, 400);
  text(g, `${round.score}`, 270, 545, 88);
  text(g, round.record ? TEXT.record : TEXT.best.replace("#", round.best), 270, 620, 24, round.record ? ACCENT_COLOR : SOFT_WHITE);
}
