// Reads the game's view.
import { isArray, stringify, toText } from './builtins.js';

const MAX_DEPTH = 40;

export function follow(view, path) {
  let value = view;
  for (let at = 0; at < path.length && value !== undefined && value !== null; at++) value = value[path[at]];
  return value;
}

/** Describe the first NaN or Infinity, as in ".ball.x is NaN"; '' if there is none. */
export function findBadNumber(value, depth = 0) {
  if (typeof value === 'number') return value - value === 0 ? '' : ` is ${toText(value)}`;
  if (typeof value !== 'object' || value === null) return '';
  if (depth > MAX_DEPTH) throw '_forensicsView() must return plain JSON, but its result holds a cycle';
  if (isArray(value)) {
    for (let at = 0; at < value.length; at++) {
      const found = findBadNumber(value[at], depth + 1);
      if (found) return `.${at}${found}`;
    }
    return '';
  }
  for (const name in value) {
    const found = findBadNumber(value[name], depth + 1);
    if (found) return `.${name}${found}`;
  }
  return '';
}

/** Returns a test of whether a later view is worth the bot's attention; see Watch in run.py. */
export function watchFor(paths, greater, first) {
  const values = (view) => {
    let text = '';
    for (let at = 0; at < paths.length; at++) text += `${stringify(follow(view, paths[at]))};`;
    return text;
  };
  if (!greater) {
    const before = values(first);
    return (view) => values(view) !== before;
  }
  return (view) => (follow(view, paths[0]) ?? NaN) > (follow(view, paths[1]) ?? NaN);
}

export const isPhase = (phase) => phase === 'ready' || phase === 'playing' || phase === 'gameover';
