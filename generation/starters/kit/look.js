// The look that core.js chose, and the type and panels in it.
import { candy } from "./looks/candy.js";
import { chalkboard } from "./looks/chalkboard.js";
import { comic } from "./looks/comic.js";
import { ink } from "./looks/ink.js";
import { neon } from "./looks/neon.js";
import { paper } from "./looks/paper.js";
import { pixel } from "./looks/pixel.js";
import { IN_CHINESE, LOOK, STAGE_WIDTH } from "./settings.js";

const LOOKS = { paper, neon, pixel, candy, ink, chalkboard, comic };
const SMALLEST_TYPE = 12;
const MOST_LAYOUTS = 500;
export const look = LOOKS[LOOK] ?? candy;
export const COLORS = { ...look.colors, gold: "#ffb81f" };

const fonts = new Map();
const layouts = new Map();

function setType(g, size) {
  // Chinese has no italics, and a browser would fake them.
  if (!fonts.has(size)) fonts.set(size, `${IN_CHINESE ? look.font[0].replace("italic ", "") : look.font[0]} ${size}px ${look.font[1]}`);
  g.font = fonts.get(size);
  g.textAlign = "center";
  g.textBaseline = "middle";
}

export function panel(g, x, y, width, height, color = COLORS.panel) {
  look.plate(g, x, y, width, height, color);
}

export function text(g, words, x, y, size, color = COLORS.ink, maxWidth = STAGE_WIDTH) {
  setType(g, Math.round(size));
  g.fillStyle = color;
  g.fillText(words, x, y, maxWidth);
}

/** Large outlined text, which can be read on anything. */
export function heading(g, words, x, y, size, color = look.lettering.fill, maxWidth = STAGE_WIDTH) {
  const { strokes, shadow, corners = "round" } = look.lettering;
  setType(g, Math.round(size));
  g.lineJoin = corners;
  g.miterLimit = 2;
  if (shadow) [g.shadowColor, g.shadowOffsetX, g.shadowOffsetY] = [shadow[0], shadow[1] * size, shadow[2] * size];
  for (const [style, share] of strokes) {
    // An outline in the letters' own colour closes the gaps between a Chinese character's strokes.
    if (IN_CHINESE && style === look.lettering.fill) continue;
    g.strokeStyle = style;
    g.lineWidth = size * share;
    g.strokeText(words, x, y, maxWidth);
    g.shadowColor = "transparent";
  }
  g.fillStyle = color;
  g.fillText(words, x, y, maxWidth);
}

/** Breaks between words or Chinese characters, and shrinks until the lines fit with no stray last word. */
function fitLines(g, words, width, height, size) {
  setType(g, size);
  const lines = [""];
  for (const word of words.match(/\n|[!-~\u00a1-\u1fff\u2010-\u201f]{1,24}[，。！？]? *|[“《（]?.[，。！？、；：”》）]* */gu) ?? []) {
    const last = lines[lines.length - 1];
    if (word === "\n") lines.push("");
    else if (last && g.measureText((last + word).trim()).width > width) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  const stray = size > 36 && lines.length > 1 && g.measureText(lines[lines.length - 1]).width < width * 0.3;
  const spills = lines.length * size * 1.25 > height || lines.some((row) => g.measureText(row.trim()).width > width + 1);
  if (stray || (spills && size > SMALLEST_TYPE)) return fitLines(g, words, width, height, size - 2);
  return { lines: lines.map((row) => row.trim()), size };
}

/** Text that wraps and shrinks to fit its box. */
export function paragraph(g, words, x, y, width, height, size, color, write = text) {
  if (layouts.size > MOST_LAYOUTS) layouts.clear();
  if (!layouts.has(words)) layouts.set(words, []);
  const known = layouts.get(words);
  let layout = known.find((each) => each.width === width && each.height === height && each.asked === size);
  if (!layout) {
    layout = { width, height, asked: size, ...fitLines(g, String(words), width, height, Math.round(size)) };
    layouts.set(words, [layout, ...known.slice(0, 3)]);
  }
  const { lines, size: fitted } = layout;
  for (let at = 0; at < lines.length; at++) write(g, lines[at], x, y + (at - (lines.length - 1) / 2) * fitted * 1.25, fitted, color, width);
}
