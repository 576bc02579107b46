// Runs what lies over a game: its buttons, the open menu or dialogue, tweens and effects.
import { drawPattern } from "../backdrop.js";
import { drawButton, press, pressButtons } from "./buttons.js";
import { arrow, tapped } from "../controls.js";
import { distance } from "../maths.js";
import { drawPopups, drawWashes, stepEffects, stepTweens } from "../motion.js";

// A menu or a dialogue: { name, buttons(), draw(g, ctx), hidesGame, onTap, view }. The game stands still under it.
let overlay = null;
let focus = -1;

export function setOverlay(next) {
  [overlay, focus] = [next, -1];
}

export const isOverlay = (candidate) => overlay === candidate;

/** The nearest button in a direction, for players with keys or a gamepad. */
function moveFocus(buttons, way) {
  const from = buttons[focus];
  const ahead = buttons.filter(({ x, y }) => !from || (x - from.x) * way.x + (y - from.y) * way.y > 1);
  if (from) ahead.sort((one, other) => distance(one, from) - distance(other, from));
  if (ahead.length) focus = buttons.indexOf(ahead[0]);
}

export function createUI(ctx, gameButtons = () => []) {
  let [shown, shownFor] = [null, null];
  const buttons = () => {
    if (!shown || shownFor !== overlay) [shown, shownFor] = [(overlay ? overlay.buttons() : gameButtons()).filter(Boolean), overlay];
    return shown;
  };

  function answerOverlay() {
    const input = ctx.getInput();
    const way = arrow(input);
    if (way) moveFocus(buttons(), way);
    if (pressButtons(ctx, buttons()) || !tapped(input)) return;
    if (buttons()[focus] && !input.pointer.pressed) press(ctx, buttons()[focus]);
    else overlay.onTap?.();
  }

  return {
    /** True if the game may play this frame. One that is not `live` takes no input. */
    update(dt, live = true) {
      const free = !overlay;
      stepEffects(dt);
      if (live && overlay) answerOverlay();
      else if (live && buttons().length) pressButtons(ctx, buttons());
      if (free) stepTweens(ctx, dt);
      shown = null;
      return free && !overlay;
    },

    draw(g, drawGame, drawOver) {
      if (overlay?.hidesGame) drawPattern(g);
      else {
        g.save();
        drawGame();
        g.restore();
        drawOver?.();
      }
      overlay?.draw(g, ctx);
      buttons().forEach((button, at) => drawButton(g, ctx, button, button.selected || (overlay && at === focus)));
      if (!overlay) drawPopups(g);
      drawWashes(g);
    },

    view: (listed = buttons()) => ({
      menu: overlay?.name ?? null,
      ...overlay?.view,
      buttons: listed.map(({ id, label = "", x, y, disabled }) => ({ id: id ?? label, label, x: Math.round(x), y: Math.round(y), disabled: Boolean(disabled) })),
    }),
  };
}
