// The physics library. A bundle evaluates it once and its game many times, so that V8 keeps what it has optimised.
import * as planck from 'planck';

const settings = { ...planck.Settings };
planck.Math.random = () => {
  throw new Error("planck's Math.random is not repeatable: use ctx.random()");
};

/** The library, with nothing left of the last game's settings. */
export function fresh() {
  Object.assign(planck.Settings, settings);
  return planck;
}
