import { BINS, BIN_SIZE, GRAB_REACH, HURRY, ITEM_SIZE, PATIENCE_SECONDS, ROUND_MS, TABLE, TARGET } from "./core.js";
import { createRound, distance, point } from "./kit.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const round = createRound(ctx, { limitMs: ROUND_MS, goal: TARGET });
  const pick = (list) => list[Math.floor(ctx.random() * list.length)];
  let item;

  function nextItem() {
    const [x, y] = [TABLE.x + ctx.random() * TABLE.width, TABLE.y + ctx.random() * TABLE.height];
    item = { key: pick(pick(BINS).keys), x, y, life: 1, held: false };
  }

  function step(dt) {
    const { pointer } = ctx.getInput();
    if (pointer.pressed && distance(pointer, item) < ITEM_SIZE * GRAB_REACH) {
      item.held = true;
      ctx.getEngine().audio.play("tap");
    }
    if (item.held) Object.assign(item, point(pointer));
    const dropped = item.held && !pointer.down;
    const bin = dropped && BINS.find(({ x, y }) => Math.max(Math.abs(item.x - x), Math.abs(item.y - y)) < BIN_SIZE / 2);
    if (dropped) item.held = false;
    item.life -= dt / (PATIENCE_SECONDS * (1 - (HURRY * round.score) / TARGET));
    if (!bin && item.life > 0) return;
    if (bin && bin.keys.includes(item.key)) round.award(item);
    else round.hurt(item);
    nextItem();
  }

  return {
    init: nextItem,
    update: (dt) => round.update(dt, nextItem, step),
    render: (g) => round.draw(g, () => render(g, ctx, item)),
    destroy() {},
    _forensicsView: () => ({ ...round.view(), item: { ...point(item), key: item.key, held: item.held }, bins: BINS }),
  };
}
