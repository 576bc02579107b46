// Menus, which fill the stage and turn pages when they must, and dialogue.
import { placed } from "./buttons.js";
import { COLORS, heading, panel, paragraph, text } from "../look.js";
import { clamp } from "../maths.js";
import { wipe } from "../motion.js";
import { ACROSS, DOWN, WORDS } from "../settings.js";
import { inUnits, sprite } from "../shapes.js";
import { isOverlay, setOverlay } from "./ui.js";

const GAP = 20;
const current = (given) => (typeof given === "function" ? given() : given);

export const closeMenu = () => setOverlay(null);

/** `items` and `note` may be functions, for a menu that `stays` open and changes. `first` is the item whose page is shown. */
export function showMenu({ name = "menu", title = "", note = "", items, tiles = false, back = true, stays = false, first = 0 }) {
  const count = current(items).length;
  const [room, top] = [Math.min(ACROSS - 60, 900), note ? 176 : 116];
  const height = tiles ? 100 : 88;
  const mostRows = Math.max(1, Math.floor((DOWN - top - 104 + GAP) / (height + GAP)));
  const columns = clamp(tiles ? Math.floor((room + GAP) / 120) : count > mostRows && room > 700 ? 2 : 1, 1, Math.max(1, count));
  const width = tiles ? 100 : Math.min(480, (room + GAP) / columns - GAP);
  const rows = Math.min(mostRows, Math.ceil(count / columns));
  const spare = (DOWN - top - 104 - rows * (height + GAP) + GAP) / 2;
  const [size, bottom] = [rows * columns, DOWN - 50 - spare];
  let page = Math.floor(first / size) || 0;

  const choose = (item) => () => {
    if (!stays) closeMenu();
    item.onTap?.();
  };
  const itemButton = (item, at) => {
    const x = ACROSS / 2 + ((at % columns) - (columns - 1) / 2) * (width + GAP);
    return placed({ ...item, onTap: choose(item) }, x, spare + top + height / 2 + Math.floor(at / columns) * (height + GAP), width, height);
  };
  const turn = (id, label, by) => placed({ id, label, color: COLORS.panel, onTap: () => (page += by) }, ACROSS / 2 + by * 170, bottom, 84, 64);

  wipe();
  setOverlay({
    name,
    hidesGame: true,
    buttons: () => [
      ...current(items).slice(page * size, (page + 1) * size).map(itemButton),
      page > 0 && turn("previous", "‹", -1),
      back && placed({ id: "back", label: WORDS.back, key: "Escape", color: COLORS.panel, onTap: closeMenu }, ACROSS / 2, bottom, 200, 64),
      (page + 1) * size < count && turn("more", "›", 1),
    ],
    draw: (g) =>
      inUnits(g, () => {
        paragraph(g, title, ACROSS / 2, spare + 62, room, 76, 48, undefined, heading);
        if (!note) return;
        panel(g, ACROSS / 2, spare + 130, Math.min(room, 480), 54);
        paragraph(g, current(note), ACROSS / 2, spare + 131, Math.min(room, 480) - 30, 48, 24);
      }),
  });
}

/** A line is a string or { who, image, text, choices }. A choice ends the dialogue, and `then` is not called. */
export function showDialogue(lines, then) {
  const [next, ...rest] = [lines].flat();
  if (next === undefined) return then?.();
  const { who = "", image, text: words = "", choices = [] } = typeof next === "string" ? { text: next } : next;
  const [width, height] = [Math.min(ACROSS - 44, 860), DOWN < 760 ? 130 : 190];
  const columns = DOWN < 760 || choices.length > 3 ? Math.min(2, choices.length) : 1;
  const rows = choices.length && Math.ceil(choices.length / columns);
  const y = DOWN - 26 - rows * 80 - height / 2;
  const left = (ACROSS - width) / 2;
  const leave = (action) => () => {
    if (isOverlay(dialogue)) closeMenu();
    action?.();
  };
  const goOn = leave(() => showDialogue(rest, then));
  const choiceButton = (choice, at) => {
    const [x, wide] = [left + ((at % columns) + 0.5) * (width / columns), width / columns - 14];
    return placed({ ...choice, onTap: leave(choice.onTap) }, x, y + height / 2 + 50 + Math.floor(at / columns) * 80, wide, 64);
  };
  const buttons = rows ? choices.map(choiceButton) : [placed({ id: "next", label: "›", onTap: goOn }, left + width - 48, y + height / 2 - 18, 68, 60)];
  const dialogue = {
    name: "dialogue",
    view: { dialogue: { who, text: words } },
    buttons: () => buttons,
    onTap: rows ? undefined : goOn,
    draw: (g, ctx) =>
      inUnits(g, () => {
        const face = image && ctx.getImage(image);
        const [from, to] = [left + (face ? 132 : 24), left + width - (rows ? 24 : 88)];
        panel(g, ACROSS / 2, y, width, height);
        if (face) sprite(g, face, left + 72, y, 104);
        if (who) text(g, who, (from + to) / 2, y - height / 2 + 30, 20, COLORS.soft, to - from);
        paragraph(g, words, (from + to) / 2, y + (who ? 16 : 0), to - from, height - (who ? 62 : 30), 26);
      }),
  };
  setOverlay(dialogue);
}
