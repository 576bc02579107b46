// The start screen, which shows nothing of the game, and the end screen, which shows all of it beside the result.
import { drawBackdrop, drawPattern } from "../backdrop.js";
import { drawButton, drawStars, placed } from "./buttons.js";
import { COLORS, heading, panel, paragraph, text } from "../look.js";
import { pulse } from "../motion.js";
import { ACROSS, DOWN, HELP, IMAGE_FILES, SCORE_LABEL, STAGE_HEIGHT, STAGE_WIDTH, TAGLINE, TITLE, UNIT, WORDS } from "../settings.js";
import { circle, inUnits, sprite } from "../shapes.js";

const SHRINK_MS = 450;

/** The middle of each row of a column that is centred on `y`. A row with no height is not there. */
function stack(heights, y) {
  let top = y - heights.reduce((sum, height) => sum + height, 0) / 2;
  return heights.map((height) => (top += height) - height / 2);
}

/** The main button and, to its left, the one for the levels. A tap anywhere else counts as the main one. */
function cardButtons(label, hasLevels, x, y, width) {
  if (!hasLevels) return [placed({ id: "play", label }, x, y, Math.min(300, width), 72)];
  return [
    placed({ id: "play", label }, x + width * 0.19, y, width * 0.62, 72),
    placed({ id: "levels", label: WORDS.levels, color: COLORS.panel }, x - width * 0.335, y, width * 0.33, 72),
  ];
}

function drawCast(g, ctx, cast, x, y, size) {
  [1, 2, 0].forEach((at) => {
    if (!cast[at]) return;
    const [side, sway] = [[0, -1, 1][at], Math.sin(ctx.time() / 380 + at * 2)];
    const [atX, atY, own] = [x + side * size * 0.78, y + (at ? size * 0.16 : 0) + 5 * sway, at ? size * 0.44 : size * 0.86];
    circle(g, atX, atY, own * 0.62 + 5, COLORS.accent);
    circle(g, atX, atY, own * 0.62, "#fffaf0");
    sprite(g, ctx.getImage(cast[at]), atX, atY, own * 0.92, side * 0.2 + 0.06 * sway);
  });
}

export function startCard(ctx, hasLevels) {
  const cast = Object.keys(IMAGE_FILES).filter((key) => !/Decor$|back|sheet/i.test(key) && ctx.getImage(key)).slice(0, 3);
  const beside = cast.length > 0 && ACROSS >= 860 && DOWN < 760;
  const x = ACROSS / 2 + (beside ? 190 : 0);
  const words = (TAGLINE ? (HELP ? 68 : 88) : 0) + (HELP ? 124 : 0);
  const art = cast.length && !beside ? Math.min(240, DOWN - 280 - words) : 0;
  const [artY, titleY, wordsY, buttonY] = stack([art, 140, words && words + 24, 100], DOWN * (DOWN > 760 ? 0.48 : 0.5));
  const buttons = cardButtons(WORDS.start, hasLevels, x, buttonY + 8, 440);
  return {
    buttons,
    draw(g) {
      drawBackdrop(g, ctx);
      inUnits(g, () => {
        if (beside) drawCast(g, ctx, cast, ACROSS / 2 - 250, DOWN / 2 - 10, 165);
        else if (art > 60) drawCast(g, ctx, cast, x, artY, art * 0.88);
        paragraph(g, TITLE, x, titleY, 460, 136, 68, undefined, heading);
        if (words) panel(g, x, wordsY, 440, words);
        if (TAGLINE) paragraph(g, TAGLINE, x, wordsY - words / 2 + 44, 400, 52, 19, COLORS.soft);
        if (HELP) paragraph(g, HELP, x, wordsY + words / 2 - 64, 396, 96, 23);
      });
      for (const button of buttons) drawButton(g, ctx, { ...button, y: button.y + (button.id === "play" ? 3 * UNIT * Math.sin(ctx.time() / 260) : 0) });
    },
  };
}

/** Where the picture goes, and the result: side by side or one above the other, whichever leaves the picture larger. */
function endLayout(height) {
  const [above, aside] = [Math.min(0.86, (DOWN - height - 84) / DOWN), Math.min(0.86, (ACROSS - 470) / ACROSS)];
  if (aside > above) return { scale: aside, pictureX: 36 + (ACROSS * aside) / 2, pictureY: DOWN / 2, x: ACROSS - 210, y: DOWN / 2, width: 360 };
  const [pictureY, y] = stack([DOWN * above + 40, height], DOWN / 2);
  return { scale: above, pictureX: ACROSS / 2, pictureY, x: ACROSS / 2, y, width: 440 };
}

export function endCard(ctx, round, { title, note, stars, button, hasLevels }) {
  const score = SCORE_LABEL ? `${SCORE_LABEL} ${round.score}` : "";
  const inner = [stars === null ? 0 : 58, score ? 48 : 0, note ? 48 : 0];
  const facts = inner[0] + inner[1] + inner[2];
  const heights = [86, facts && facts + 36, 96];
  const { scale, pictureX, pictureY, x, y, width } = endLayout(heights[0] + heights[1] + heights[2]);
  const [titleY, factsY, buttonY] = stack(heights, y);
  const [starsY, scoreY, noteY] = stack(inner, factsY + 2);
  const buttons = cardButtons(button, hasLevels, x, buttonY + 6, width);

  function drawPicture(g, drawGame) {
    const large = pulse(ctx, round.endedAt, SHRINK_MS) ** 3;
    const size = scale + (1 - scale) * large;
    const [atX, atY] = [pictureX + (ACROSS / 2 - pictureX) * large, pictureY + (DOWN / 2 - pictureY) * large];
    inUnits(g, () => panel(g, atX, atY, ACROSS * size + 24, DOWN * size + 24));
    g.save();
    g.translate((atX - (ACROSS * size) / 2) * UNIT, (atY - (DOWN * size) / 2) * UNIT);
    g.scale(size, size);
    g.beginPath();
    g.rect(0, 0, STAGE_WIDTH, STAGE_HEIGHT);
    g.clip();
    drawGame();
    g.restore();
  }

  return {
    buttons,
    draw(g, drawGame) {
      drawPattern(g);
      inUnits(g, () => {
        paragraph(g, title, x, titleY, width, 74, 52, undefined, heading);
        if (facts) panel(g, x, factsY, width, facts + 22);
        if (stars !== null) drawStars(g, x, starsY, 52, Math.min(stars, Math.floor((ctx.time() - round.endedAt) / 220)));
        if (score) text(g, score, x, scoreY, 34, COLORS.ink, width - 40);
        if (note) paragraph(g, note, x, noteY, width - 40, 48, 21, COLORS.soft);
      });
      for (const each of buttons) drawButton(g, ctx, each);
      drawPicture(g, drawGame);
    },
  };
}
