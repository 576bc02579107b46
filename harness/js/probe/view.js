// Reads the game's view.
import { isArray, toText } from './builtins.js';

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

export const isPhase = (phase) => phase === 'ready' || phase === 'playing' || phase === 'gameover';
