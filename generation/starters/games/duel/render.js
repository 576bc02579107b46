import { GOAL_WIDTH, PLAYER_COLORS, PLAYER_RADIUS, PUCK_RADIUS, TABLE, TABLE_COLOR, TARGET } from "./core.js";
import { box, circle, drawBackdrop, panel, ring, sprite, squash } from "./kit.js";

export function render(g, ctx, { players, puck, trail, pause }, middle) {
  const [width, height] = [TABLE.right - TABLE.left, TABLE.bottom - TABLE.top];
  drawBackdrop(g, ctx);
  panel(g, middle.x, middle.y, width + 20, height + 20);
  box(g, middle.x, middle.y, width, height, 6, TABLE_COLOR);
  box(g, middle.x, middle.y, width, 4, 0, "#ffffff90");
  ring(g, middle.x, middle.y, 70, "#ffffff90", 4);
  players.forEach(({ side, goals }, at) => {
    const end = middle.y + (side * height) / 2;
    box(g, middle.x, end - side * 45, GOAL_WIDTH + 50, 90, 0, "#ffffff20");
    box(g, middle.x, end, GOAL_WIDTH + 10, 26, 13, "#ffffff");
    box(g, middle.x, end, GOAL_WIDTH, 18, 9, PLAYER_COLORS[at]);
    for (let pip = 0; pip < TARGET; pip++) {
      circle(g, TABLE.left + 24, middle.y + side * (30 + pip * 28), 11, "#ffffff70");
      if (pip < goals) circle(g, TABLE.left + 24, middle.y + side * (30 + pip * 28), 9, PLAYER_COLORS[at]);
    }
  });
  trail.draw(g, "#ffffff", PUCK_RADIUS * 2);
  circle(g, puck.x, puck.y, PUCK_RADIUS + (pause > 0 ? 5 + 4 * Math.sin(pause / 40) : 2), "#ffffff");
  sprite(g, ctx.getImage("ball"), puck.x, puck.y, PUCK_RADIUS * 2.1, (puck.x + puck.y) / 60);
  players.forEach(({ x, y, struckAt }, at) => {
    circle(g, x, y, PLAYER_RADIUS + 3, "#ffffff");
    circle(g, x, y, PLAYER_RADIUS - 1, PLAYER_COLORS[at]);
    sprite(g, ctx.getImage(at ? "rival" : "hero"), x, y, PLAYER_RADIUS * 1.55, at * Math.PI, squash(ctx, struckAt));
  });
}
