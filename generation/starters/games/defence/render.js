import { GRASS_COLOR, ROAD_COLOR, TEXT, TOWER_PRICES, WAVES } from "./core.js";
import { box, circle, COLORS, drawBackdrop, line, panel, pulse, ring, sprite, squash, text } from "./kit.js";

function drawField(g, ctx, { grid: { size, cells }, plots, road }, canBuild) {
  const [first, last, home] = [cells[0], cells[cells.length - 1], road[road.length - 1]];
  const [x, y] = [(first.x + last.x) / 2, (first.y + last.y) / 2];
  const [width, height] = [last.x - first.x + size, last.y - first.y + size];
  panel(g, x, y, width + 20, height + 20);
  box(g, x, y, width, height, 0, GRASS_COLOR);
  for (const plot of plots) {
    if ((plot.col + plot.row) % 2) box(g, plot.x, plot.y, size, size, 0, "#ffffff18");
    if ((plot.col * 3 + plot.row * 5) % 11 === 0) sprite(g, ctx.getImage("plant"), plot.x + size * 0.26, plot.y + size * 0.26, size * 0.34);
    if (!canBuild) continue;
    box(g, plot.x, plot.y, 20, 4, 0, "#ffffff70");
    box(g, plot.x, plot.y, 4, 20, 0, "#ffffff70");
  }
  line(g, road, "#00000030", size * 0.86);
  line(g, road, ROAD_COLOR, size * 0.72);
  circle(g, road[0].x, road[0].y, size * 0.3, "#00000070");
  sprite(g, ctx.getImage("home"), home.x, home.y - 6, size * 1.15);
}

function drawTower(g, ctx, { x, y, level, builtAt, firedAt, target }, size, coins, range) {
  const flying = pulse(ctx, firedAt, 140);
  if (pulse(ctx, builtAt, 900)) ring(g, x, y, range, "#ffffffa0", 3);
  circle(g, x, y + 4, size * 0.44, "#00000038");
  circle(g, x, y, size * 0.44, ["#f4efe4", "#9fdcff", COLORS.gold][level - 1] ?? COLORS.gold);
  sprite(g, ctx.getImage("hero"), x, y - 4, size * (0.62 + 0.1 * level), 0, squash(ctx, builtAt) + 0.15 * flying);
  for (let pip = 0; pip < level; pip++) circle(g, x + (pip - (level - 1) / 2) * 13, y + size * 0.36, 5, "#c2371f");
  if (flying) sprite(g, ctx.getImage("shot"), target.x + (x - target.x) * flying, target.y + (y - target.y) * flying, 32);
  if (!(TOWER_PRICES[level] <= coins)) return;
  box(g, x + size * 0.16, y - size * 0.42, 48, 22, 11, "#17633c");
  text(g, `↑${TOWER_PRICES[level]}`, x + size * 0.16, y - size * 0.41, 16, "#ffffff");
}

export function render(g, ctx, state, coins, range) {
  const { size } = state.grid;
  drawBackdrop(g, ctx);
  drawField(g, ctx, state, coins >= TOWER_PRICES[0]);
  for (const { x, y, along, health, fullHealth, hitAt } of state.enemies) {
    sprite(g, ctx.getImage("hazard"), x, y - 4, size * 0.72, 0.15 * Math.sin(along * 8), squash(ctx, hitAt));
    box(g, x, y - size * 0.48, 42, 8, 0, "#000000a0");
    box(g, x - 20 + (20 * health) / fullHealth, y - size * 0.48, (40 * health) / fullHealth, 6, 0, "#6bf07e");
  }
  for (const tower of state.towers) drawTower(g, ctx, tower, size, coins, range);
  panel(g, 154, 884, 238, 72);
  sprite(g, ctx.getImage("coin"), 68, 884, 36);
  text(g, coins, 116, 885, 28, COLORS.ink, 56);
  text(g, TEXT.wave.replace("#", `${state.wave}/${WAVES}`), 206, 885, 20, COLORS.soft, 108);
}
