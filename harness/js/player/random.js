// Random play: taps, drags and keys that no bot would try.
import { seededRandom } from '../host/random.js';
import { resume } from './rounds.js';
import { SECOND } from './run.js';

const TAP_ROWS = 4, TAP_COLUMNS = 3; // One tap lands in each cell, so that no part of the stage is left out.
const KEYS_TOGETHER = 10;
// A game may pause on one of these, and would then ignore every key after it.
const PAUSE_KEYS = ['Space', 'Enter', 'KeyP', 'Escape'];
const REPEATED_PRESSES = 24; // Shared by the keys that the game names.
const MOST_REPEATS = 8;
const RUN_FRAMES = 25 * SECOND;
const TEXTS = ['a', 'Z', ' ', '7', '你好', '😀', '<"\\.*(', 'a long answer that nobody expected '.repeat(4)];

const shuffled = (items, random) => items.map((item) => [random(), item]).sort(([one], [other]) => one - other).map(([, item]) => item);

/**
 * The keys to press before the taps, and after them. One key can mask another, so each key that the game names is
 * pressed alone: in the untouched round (an undo with nothing to undo), and again and again later (a walk off the
 * board). The rest go down in groups.
 */
function keyGroups({ commonKeys, namedKeys }, random) {
  const keys = shuffled(commonKeys, random), others = keys.filter((code) => !namedKeys.includes(code)), together = [];
  while (others.length) together.push(others.splice(0, KEYS_TOGETHER));
  const plain = keys.filter((code) => namedKeys.includes(code) && !PAUSE_KEYS.includes(code)).map((code) => [code]);
  const repeats = Math.min(MOST_REPEATS, Math.max(1, Math.floor(REPEATED_PRESSES / plain.length)));
  // A key that may pause the game is pressed again, to undo that.
  const pausing = PAUSE_KEYS.filter((code) => namedKeys.includes(code)).flatMap((code) => [[code], [code]]);
  return [plain, [...together, ...plain.flatMap((group) => Array(repeats).fill(group)), ...pausing]];
}

export function strike(run, codes) {
  for (const code of codes) run.key(code, true);
  run.wait(4);
  run.letGo();
}

function strikeInPlay(run, groups) {
  for (const group of groups) {
    if (!resume(run)) return;
    strike(run, group);
  }
}

/** The other fingers, the wheel and typing, each only for a game whose code names it. */
function useOtherInputs(run, { namedInputs }, below, point) {
  if (namedInputs.includes('pointers')) {
    const finger = 1 + below(3);
    if (below(2)) run.press(point, finger);
    else run.release(finger);
  }
  if (namedInputs.includes('wheel')) run.give('wheel', (below(3) - 1) * (below(4) ? 1 : 30));
  if (namedInputs.includes('setTyping')) {
    const code = ['Backspace', 'Enter'][below(4)];
    if (code) strike(run, [code]);
    else run.give('text', TEXTS[below(TEXTS.length)]);
  }
}

export function playRandomly(run, game) {
  const random = seededRandom(run.trial.seed + 2), below = (count) => Math.floor(random() * count);
  const { width, height } = run, cells = shuffled([...Array(TAP_ROWS * TAP_COLUMNS).keys()], random);
  const somewhereIn = (cell) => ({
    x: (((cell % TAP_COLUMNS) + random()) * width) / TAP_COLUMNS,
    y: ((Math.floor(cell / TAP_COLUMNS) + random()) * height) / TAP_ROWS,
  });
  const [firstKeys, lastKeys] = keyGroups(game, random);
  const corners = [0, width].flatMap((x) => [0, height].map((y) => ({ x, y })));
  run.wait(SECOND);
  strike(run, game.namedKeys); // On the start screen.
  strikeInPlay(run, firstKeys);
  for (const [number, point] of [...corners, ...cells.map(somewhereIn)].entries()) {
    if (!resume(run)) return;
    run.press(point);
    run.wait(2);
    if (number % 4 === 3) {
      run.move(somewhereIn(below(cells.length)));
      run.wait(2);
    } else if (number >= corners.length) {
      // A double tap hits the same thing twice, or the game while it is busy.
      run.release();
      run.press();
    }
    run.release();
    run.wait(1 + below(10));
  }
  strikeInPlay(run, lastKeys);
  // For the rest, anything at any time, end screens included: long presses, drags, and keys held meanwhile.
  while (run.frame < RUN_FRAMES) {
    const code = game.namedKeys[below(2 * game.namedKeys.length)], point = somewhereIn(below(cells.length));
    if (code) run.key(code, !run.held.has(code));
    else if (!run.held.has('pointer')) run.press(point);
    else if (below(3)) run.release();
    else run.move(point);
    if (game.namedInputs.length) useOtherInputs(run, game, below, somewhereIn(below(cells.length)));
    run.wait(1 + below(below(5) ? 8 : 60));
  }
  run.letGo();
  run.wait(SECOND);
}
