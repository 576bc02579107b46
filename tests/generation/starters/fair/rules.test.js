import { STAGE_HEIGHT, STAGE_WIDTH } from "./core.js";

const button = (game, id) => game.view.buttons.find((each) => each.id === id);
const is = (game, seen, wanted) => game.expect(JSON.stringify(seen) === JSON.stringify(wanted), JSON.stringify(seen));

function tap(game, id) {
  const inside = ({ x, y }) => x > 0 && x < STAGE_WIDTH && y > 0 && y < STAGE_HEIGHT;
  game.expect(game.view.buttons.every(inside), `off the stage: ${JSON.stringify(game.view.buttons)}`);
  game.tap(button(game, id));
}

function key(game, code) {
  game.keyDown(code);
  game.keyUp(code);
}

export default {
  "Nothing is shown or decided that the game did not ask for"(game) {
    game.wait(3000);
    is(game, [game.view.phase, game.view.lives, game.view.timeLeftMs], ["playing", null, null]);
    is(game, game.texts, ["Own words", "shop", "many", "talk", "walk", "leave"]);
    game.tap({ x: 20, y: 20 });
    tap(game, "walk");
    is(game, game.view.log, ["tap"]);
  },

  "The shop takes each price, and refuses what is too dear"(game) {
    tap(game, "shop");
    game.expect(!game.find("Own words"), "the game's text is under the menu");
    for (const coins of [5, 1, 1]) {
      tap(game, "hat");
      is(game, game.view.coins, coins);
    }
    tap(game, "back");
    is(game, [game.view.upgrades, game.view.menu, game.view.log], [{ hat: 2 }, null, []]);
  },

  "A long menu turns pages, and keys work it"(game) {
    tap(game, "many");
    while (button(game, "more")) tap(game, "more");
    tap(game, "Item 39");
    tap(game, "many");
    key(game, "ArrowDown");
    key(game, "Space");
    is(game, [game.view.log, game.view.menu], [[39, 0], null]);
  },

  "Dialogue goes on at a tap, and waits for a choice"(game) {
    tap(game, "talk");
    for (const _ of [1, 2]) game.tap({ x: 20, y: 20 });
    is(game, game.view.dialogue, { who: "Ann", text: "Tea?" });
    tap(game, "Yes");
    is(game, [game.view.log, game.view.menu], [["yes"], null]);
  },

  "A tween eases to its end, and the camera follows"(game) {
    tap(game, "walk");
    game.wait(200);
    game.expect(game.view.walked > 3500 && game.view.walked < 5000, `half way in time, it is at ${game.view.walked}`);
    game.wait(2000);
    is(game, [game.view.walked, game.view.walker.x, game.view.log], [5000, STAGE_WIDTH / 2, ["there"]]);
  },

  "A path goes round a wall, or there is none"(game) {
    is(game, game.view.ways, ["01,02,12,22,21,20", null]);
  },

  "The end screen keeps the game's text clear of its own"(game) {
    tap(game, "leave");
    game.wait(1500);
    const [own, title, again] = ["Own words", "You win!", "Play again"].map(game.find);
    const unit = Math.min(STAGE_WIDTH, STAGE_HEIGHT) / 540;
    game.expect(own.y < title.y - 100 * unit || own.x < title.x - 300 * unit, JSON.stringify([own, title]));
    game.expect(again.y < STAGE_HEIGHT && again.x < STAGE_WIDTH, JSON.stringify(again));
  },
};
