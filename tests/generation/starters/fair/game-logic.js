// Uses the parts of the kit that a game can do without, and has no clock, lives, score or levels.
import { after, createCamera, createGrid, createRound, createScenes, createShop, showDialogue, showMenu, tween } from "./kit.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const shop = createShop(ctx, [{ id: "hat", name: "Hat", prices: [3, 4, 9] }], { coins: 8 });
  const camera = createCamera(9000, ctx.height);
  const grid = createGrid(3, 3);
  const way = (isOpen) => grid.path(grid.cell(0, 0), grid.cell(2, 0), isOpen)?.map(({ col, row }) => `${col}${row}`).join() ?? null;
  let log, walker;
  const note = (entry) => () => log.push(entry);
  const actions = {
    shop: shop.open,
    many: () => showMenu({ title: "Many", items: Array.from({ length: 40 }, (_, at) => ({ label: `Item ${at}`, onTap: note(at) })) }),
    talk: () => showDialogue(["Hello", { who: "Ann", text: "Tea?", choices: [{ label: "Yes", onTap: note("yes") }, { label: "No" }] }]),
    walk: () => tween(walker, { x: 5000 }, 500, { ease: "out", onDone: () => after(200, note("there")) }),
    leave: () => scenes.go("gate"),
  };
  const scenes = createScenes({
    square: {
      step: () => [ctx.getInput().pointer, ...ctx.getInput().pointers].some(({ pressed }) => pressed) && log.push("tap"),
      buttons: () => Object.entries(actions).map(([label, onTap], at) => ({ label, onTap, x: ((at + 0.5) * ctx.width) / 5, y: ctx.height * 0.8, width: ctx.width / 6 })),
    },
    gate: { enter: () => after(100, () => round.finish(true)) },
  });
  const round = createRound(ctx, { buttons: scenes.buttons });
  function reset() {
    [log, walker] = [[], { x: 100, y: 200 }];
    scenes.go("square");
  }
  function step(dt) {
    scenes.step(dt);
    camera.follow(walker, dt);
  }
  return {
    init: reset,
    update: (dt) => round.update(dt, reset, step),
    render: (g) => round.draw(g, () => render(g, ctx, camera, walker)),
    _forensicsView: () => ({
      ...round.view(),
      ...shop.view(),
      log,
      walked: walker.x,
      walker: camera.toStage(walker),
      ways: [way(({ col, row }) => col !== 1 || row === 2), way(({ col }) => col !== 1)],
    }),
  };
}
