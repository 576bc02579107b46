const { imul } = Math;

/** A repeatable source of numbers in [0, 1): a Weyl sequence through an integer mixer. */
export function seededRandom(seed) {
  let state = imul(seed | 0, 0x2c1b3c6d);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}
