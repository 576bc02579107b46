import { drawBackdrop, sheet, text } from "./kit.js";

export function render(g, ctx, camera, walker) {
  drawBackdrop(g, ctx);
  camera.draw(g, () => sheet(g, ctx.getImage("strip"), 2, 1, ctx.time() / 200, walker.x, walker.y, 60));
  text(g, "Own words", ctx.width / 2, ctx.height / 2, 30);
}
