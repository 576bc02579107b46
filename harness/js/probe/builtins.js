// The probe shares a realm with the game, which can replace any built-in. So the probe uses only the built-ins taken
// here, before the game loads, and keeps its records in objects that have no prototype.
export const { stringify } = JSON;
export const { abs, imul, max, min, round } = Math;
export const { isArray } = Array;
export const toText = String;
export const Pixels = Uint32Array;
const { setPrototypeOf, getOwnPropertyDescriptor } = Object;

/** Turn a method into a function whose first argument is `this`. */
export const method = (action) => Function.prototype.call.bind(action);
export const getter = (prototype, name) => method(getOwnPropertyDescriptor(prototype, name).get);

export const { apply } = Reflect;
export const { now } = Date; // Whole milliseconds are enough, and cost a fraction of what performance.now does.
export const includes = method(String.prototype.includes);
export const slice = method(String.prototype.slice);
const charCodeAt = method(String.prototype.charCodeAt);

export const record = (fields = {}) => setPrototypeOf(fields, null);
export const list = () => setPrototypeOf([], null);
export const add = (items, item) => (items[items.length] = item);
export const mix = (hash, value) => imul((hash << 5 | hash >>> 27) ^ value, 0x9e3779b1);

export function hashText(hash, text) {
  for (let at = 0; at < text.length; at++) hash = mix(hash, charCodeAt(text, at));
  return hash;
}
