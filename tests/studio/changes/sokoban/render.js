import { BUTTON, BUTTON_COLOR, CELL, RESET_LABEL, WALL_COLOR } from "./core.js";
import { box, drawBackdrop, sprite, text } from "./kit.js";

export function render(g, ctx, { walls, goals, boxes, hero }) {
  drawBackdrop(g, ctx);
  for (const { x, y } of walls) box(g, x, y, CELL, CELL, 0, WALL_COLOR);
  for (const [key, things] of Object.entries({ star: goals, crate: boxes, hero: [hero] })) {
    for (const { x, y } of things) sprite(g, ctx.getImage(key), x, y, CELL - 12);
  }
  box(g, BUTTON.x, BUTTON.y, BUTTON.width, BUTTON.height, 28, BUTTON_COLOR);
  text(g, RESET_LABEL, BUTTON.x, BUTTON.y, 36);
}
