// The built-in policies. Each takes its part of the play-spec and the stage, and gives a function like that of bot.js.
import { follow } from '../probe/view.js';
import { toFrames } from './run.js';

export const LOW = 0.85; // "Low on the stage", as a share of its height.
const TAP_FRAMES = 2;
const TAP_EVERY_FRAMES = 15;
const DRAG_PIXELS = 100;
const CLEAR_PIXELS = 95;

export const read = (view, path) => (path ? follow(view, path.split('.')) : undefined);
const isNumber = (value) => typeof value === 'number';
const isPoint = (value) => isNumber(value?.x) && isNumber(value.y);
const itemsAt = (view, path) => [read(view, path)].find(Array.isArray) ?? [];
const isBusy = (view) => view.busy === true;

const wait = (frames) => ({ type: 'wait', frames });
const tap = ({ x, y }, frames = TAP_EVERY_FRAMES) => [{ type: 'press', x, y }, wait(TAP_FRAMES), { type: 'release' }, wait(frames - TAP_FRAMES)];
const strike = (code, held, frames) => [{ type: 'keyDown', code }, wait(held), { type: 'keyUp', code }, wait(Math.max(1, frames - held))];
const holdLow = (x, { height }) => (isNumber(x) ? [{ type: 'press', x, y: height * LOW }] : []);

/** The places in the list of the first two unmatched cards with one key. */
function findPair(cards) {
  const firstWithKey = new Map();
  for (const [at, card] of cards.entries()) {
    if (!isPoint(card) || card.matched) continue;
    const key = JSON.stringify(card.key);
    if (firstWithKey.has(key)) return [firstWithKey.get(key), at];
    firstWithKey.set(key, at);
  }
  return [];
}

/** The safest place to be: away from what is about to land, and not across its path. */
function clearX(player, hazards, width) {
  const coming = hazards.filter((hazard) => isPoint(hazard) && hazard.y < player.y + CLEAR_PIXELS / 2);
  function danger(x) {
    let total = (Math.abs(x - player.x) / width) * 0.02 + (Math.abs(x - width / 2) / width) * 0.01;
    for (const hazard of coming) {
      const above = Math.max(0, player.y - hazard.y), urgency = 1 / (1 + above / 150) ** 2;
      total += urgency * Math.max(0, 1 - Math.abs(hazard.x - x) / CLEAR_PIXELS) * 2;
      const crossed = above < 2 * CLEAR_PIXELS && Math.min(x, player.x) < hazard.x && hazard.x < Math.max(x, player.x);
      if (crossed) total += urgency * Math.min(1, Math.abs(hazard.x - player.x) / 30) * 2;
    }
    return total;
  }
  const places = [player.x, ...Array.from({ length: 27 }, (_, at) => (width * (at + 2)) / 30)], dangers = places.map(danger);
  return places[dangers.indexOf(Math.min(...dangers))];
}

/** A drag that would leave the stage is shortened, so that it keeps its aim. */
function dragEnd(from, target, pull, { width, height }) {
  const angle = Math.atan2(target.y - from.y, target.x - from.x) + (pull ? Math.PI : 0);
  const dx = Math.cos(angle), dy = Math.sin(angle);
  const room = (at, step, size) => (step ? ((step > 0 ? size - 1 : 0) - at) / step : Infinity);
  const length = Math.max(0, Math.min(DRAG_PIXELS, room(from.x, dx, width), room(from.y, dy, height)));
  return { x: from.x + dx * length, y: from.y + dy * length };
}

export const DRIVERS = {
  'tap-targets': ({ targetsPath }) => (view) => {
    const [target] = itemsAt(view, targetsPath);
    return isPoint(target) && !isBusy(view) ? tap(target) : [];
  },

  'tap-pairs': ({ cardsPath }) => (view, memory) => {
    if (isBusy(view)) return [];
    const cards = itemsAt(view, cardsPath);
    if (!memory.pair?.length) memory.pair = findPair(cards);
    const card = cards[memory.pair.shift()];
    return isPoint(card) ? tap(card) : [];
  },

  'paddle-intercept': ({ ballPath }, stage) => (view) => holdLow(read(view, ballPath), stage),

  'seek-x': ({ targetPath, hazardsPath, playerPath }, stage) => (view) => {
    const x = read(view, targetPath), player = read(view, playerPath);
    return holdLow(!isNumber(x) && isPoint(player) ? clearX(player, itemsAt(view, hazardsPath), stage.width) : x, stage);
  },

  'flap-to-gap': ({ playerPath, gapPath }, { width, height }) => (view) => {
    const player = read(view, playerPath), gap = read(view, gapPath);
    const isLow = isNumber(player) && isNumber(gap) && player > gap;
    return isLow && !isBusy(view) ? tap({ x: width / 2, y: height / 2 }, 6) : [wait(2)];
  },

  'key-cycle': ({ keys, everyMs }) => (view, memory) => {
    memory.at = ((memory.at ?? -1) + 1) % keys.length;
    return strike(keys[memory.at], Math.max(1, toFrames(everyMs) >> 1), toFrames(everyMs));
  },

  'drag-aiming': ({ fromPath, targetPath, pull }, stage) => (view) => {
    const from = read(view, fromPath), target = read(view, targetPath);
    if (isBusy(view) || !isPoint(from) || !isPoint(target)) return [];
    const end = dragEnd(from, target, pull, stage), half = { x: (from.x + end.x) / 2, y: (from.y + end.y) / 2 };
    const moves = [half, end].flatMap((point) => [wait(3), { type: 'move', ...point }]);
    return [{ type: 'press', x: from.x, y: from.y }, ...moves, wait(3), { type: 'release' }, wait(51)];
  },

  'aim-fire': ({ targetsPath, fireKey }) => (view) => {
    const [target] = itemsAt(view, targetsPath), rest = TAP_EVERY_FRAMES - 1;
    if (!isPoint(target) || (!fireKey && isBusy(view))) return [];
    return [{ type: 'move', x: target.x, y: target.y }, wait(1), ...(fireKey ? strike(fireKey, TAP_FRAMES, rest) : tap(target, rest))];
  },
};

/** The policy of a play-spec that has no driver. Inputs whose time had passed when it took over are left out. */
export function timedInputs(inputs, framesSinceTap, missedBefore) {
  const left = inputs.filter(({ atMs }) => toFrames(atMs) >= missedBefore).sort((one, other) => one.atMs - other.atMs);
  return (view) => {
    const early = left.length ? toFrames(left[0].atMs) - framesSinceTap() : Infinity;
    if (early > 0) return [wait(Math.min(early, 600))];
    if (left[0].type === 'key') return strike(left.shift().code, TAP_FRAMES, TAP_FRAMES + 1);
    return isBusy(view) ? [] : tap(left.shift(), TAP_FRAMES + 1);
  };
}
