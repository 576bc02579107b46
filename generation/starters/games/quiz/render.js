import { HOST } from "./core.js";
import { drawBackdrop, panel, paragraph, pulse, sprite, squash } from "./kit.js";

export function render(g, ctx, round, { question, picked, answer }) {
  const hop = 24 * Math.sin(Math.PI * pulse(ctx, round.scoredAt, 400));
  const shake = 0.3 * pulse(ctx, round.hurtAt, 500) * Math.sin(ctx.time() / 40);
  drawBackdrop(g, ctx);
  sprite(g, ctx.getImage("plant"), 884, 56, 60);
  sprite(g, ctx.getImage("hero"), HOST.x, HOST.y - hop, 140, shake + 0.04 * Math.sin(ctx.time() / 500), squash(ctx, round.scoredAt));
  if (picked === answer) sprite(g, ctx.getImage("item"), HOST.x, HOST.y - 120 - hop, 60);
  panel(g, 552, 180, 712, 136);
  paragraph(g, question, 552, 181, 660, 116, 36);
}
