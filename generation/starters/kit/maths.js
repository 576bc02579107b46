// Numbers, points and chance.
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
export const point = ({ x, y }) => ({ x: Math.round(x), y: Math.round(y) });
export const between = (ctx, low, high) => low + ctx.random() * (high - low);
export const wrap = (value, span) => ((value % span) + span) % span;

/** A number in [0, 1) that looks random and is always the same for `n`. */
export const scatter = (n) => Math.abs(Math.sin(n * 12.9898) * 43758.5453) % 1;

export function shuffled(ctx, list) {
  const copy = [...list];
  for (let last = copy.length - 1; last > 0; last--) {
    const other = Math.floor(ctx.random() * (last + 1));
    [copy[last], copy[other]] = [copy[other], copy[last]];
  }
  return copy;
}
