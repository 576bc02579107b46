// Life for little: tweens, timers, squash, trails, floating words, flashes and the wipe between scenes.
import { COLORS, panel, text } from "./look.js";
import { clamp } from "./maths.js";
import { ACROSS, DOWN, UNIT } from "./settings.js";
import { box, circle, inUnits } from "./shapes.js";

const SLATS = 8;
let tweens = [];
let popups = [];
let [flashLeft, flashColor, wipeLeft] = [0, "", 0];

/** 1 at the moment `at`, fading to 0 over `ms`. */
export const pulse = (ctx, at, ms = 220) => (ctx.time() - at < ms ? Math.min(1, 1 - (ctx.time() - at) / ms) : 0);

/** A wobble after the moment `at`, for the `squash` of a sprite. */
export function squash(ctx, at) {
  const left = pulse(ctx, at, 400);
  return left && 0.25 * left * Math.cos((1 - left) * 11);
}

/** A later tween of the same field takes it over. */
export function tween(thing, to, ms, { ease = "smooth", onDone } = {}) {
  const fields = Object.keys(to);
  for (const other of tweens) if (other.thing === thing) other.fields = other.fields.filter((name) => !(name in to));
  tweens.push({ thing, fields, from: { ...thing }, to, ms, ease, onDone, passed: 0 });
}

export const after = (ms, onDone) => tween({}, {}, ms, { onDone });

/** They run on the game's time, and not on the engine's, which stands still in frames that the judge does not show. */
export function stepTweens(ctx, dt) {
  if (!tweens.length) return;
  const running = tweens;
  for (const each of running.slice()) {
    if (tweens !== running) return; // One of them began a new round.
    const { thing, from, to } = each;
    const over = (each.passed += dt * 1000) >= each.ms - 0.001;
    const share = over ? 1 : ctx.getEngine().ease(each.ease, each.passed / each.ms);
    for (const name of each.fields) thing[name] = over ? to[name] : from[name] + (to[name] - from[name]) * share;
    if (!over) continue;
    running.splice(running.indexOf(each), 1);
    each.onDone?.();
  }
}

export function createTrail(length = 10) {
  const places = [];
  return {
    add({ x, y }) {
      if (places.unshift({ x, y }) > length) places.pop();
    },
    draw(g, color, size) {
      places.forEach(({ x, y }, at) => {
        g.globalAlpha = 0.4 * (1 - at / length);
        circle(g, x, y, (size / 2) * (1 - at / length), color);
      });
      g.globalAlpha = 1;
    },
  };
}

export function popup({ x, y }, words, color = COLORS.good) {
  popups.push({ x: x / UNIT, y: y / UNIT, words: String(words), color, life: 1 });
}

export function flash(color = "#ffffff") {
  [flashLeft, flashColor] = [1, color];
}

export function wipe() {
  wipeLeft = 1;
}

/** Drops what belongs to the round before. */
export function clearMotion() {
  [tweens, popups, flashLeft] = [[], [], 0];
}

export function stepEffects(dt) {
  if (popups.length) popups = popups.filter((each) => (each.life -= dt * 1.4) > 0);
  flashLeft -= dt * 4.5;
  wipeLeft -= dt * 4;
}

export function drawPopups(g) {
  if (!popups.length) return;
  inUnits(g, () => {
    for (const { x, y, words, color, life } of popups) {
      const width = 34 + words.length * (words.charCodeAt(0) > 0x2e80 ? 24 : 15);
      const [atX, atY] = [clamp(x, width / 2, ACROSS - width / 2), Math.max(170, y - 46) - 50 * (1 - life)];
      g.globalAlpha = Math.min(1, life * 3);
      panel(g, atX, atY, width, 38, color);
      text(g, words, atX, atY + 1, 24, COLORS.onAccent, width - 12);
    }
    g.globalAlpha = 1;
  });
}

export function drawWashes(g) {
  if (flashLeft <= 0 && wipeLeft <= 0) return;
  inUnits(g, () => {
    g.globalAlpha = 0.3 * Math.max(0, flashLeft);
    if (flashLeft > 0) box(g, ACROSS / 2, DOWN / 2, ACROSS, DOWN, 0, flashColor);
    g.globalAlpha = 1;
    for (let at = 0; wipeLeft > 0 && at < SLATS; at++) {
      box(g, ((at + 0.5) * ACROSS) / SLATS, DOWN / 2, (ACROSS / SLATS) * wipeLeft ** 2, DOWN, 0, COLORS.back);
    }
  });
}
