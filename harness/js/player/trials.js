// How each kind of trial is played. Each is given a fresh game.
import { ENGINE } from '../probe/depths.js';
import { drive } from './bot.js';
import { LOW, read } from './drivers.js';
import { playLevels } from './levels.js';
import { playRandomly, strike } from './random.js';
import { FRESH_FRAMES, TAP_FRAME, awaitEnd, noteRound, reload, restart, resume, start, stayEnded, waitUntilFree } from './rounds.js';
import { listRules, playRule } from './rule.js';
import { SECOND, toFrames } from './run.js';

const SECOND_ROUND_FRAMES = 3 * SECOND;
const SHORT_ROUND_FRAMES = 10 * SECOND;
const ROUNDS_IN_A_ROW = 5;
const LAST_ROUND_FRAME = 9 * 60 * SECOND; // Of rounds in a row, none begins later.
const TOUCH_FRAMES = 2 * SECOND;
const PARTICLE_FRAMES = 40;
const MAX_CONTROL_ROUNDS = 8;

/** The bot plays a round that has just begun, or all the levels. True if that came to an end. */
function playRound(run, game, tappedAt = TAP_FRAME) {
  const { form, maxPlayMs } = game.spec;
  if (form === 'levels') return playLevels(run, game);
  drive(run, game, toFrames(maxPlayMs), tappedAt);
  return form === 'open' ? noteRound(run) : awaitEnd(run);
}

function bot(run, game) {
  run.probe.inspectScreens();
  run.wait(TAP_FRAME - 1);
  run.shoot('first-paint.png');
  if (!start(run)) return;
  if (!playRound(run, game)) return run.shoot('after-play.png');
  stayEnded(run, 'after-play.png');
  const tappedAt = run.frame;
  if (restart(run)) drive(run, game, run.frame - tappedAt + SECOND_ROUND_FRAMES, tappedAt);
}

function idle(run, game) {
  if (!start(run) || !awaitEnd(run)) return;
  stayEnded(run);
  // Both rounds are left alone, so the first shows how soon a fresh one may end.
  const lasted = run.notes.endFrame - run.notes.startFrame;
  if (!restart(run, Math.min(SECOND, Math.max(FRESH_FRAMES, lasted >> 3)))) return;
  run.wait(SECOND_ROUND_FRAMES + (lasted <= SHORT_ROUND_FRAMES ? lasted : 0));
  if (run.phase === 'gameover') strike(run, game.namedKeys);
}

/** The bot on another seed, for `count` rounds in a row. */
const rounds = (count) => (run, game) => {
  if (!start(run)) return;
  for (let number = 1, tappedAt = TAP_FRAME; ; number++) {
    if (!playRound(run, game, tappedAt)) return run.miss('does not end', { number });
    if (number === count || game.spec.form === 'levels' || run.frame > LAST_ROUND_FRAME) return run.wait(SECOND);
    stayEnded(run);
    tappedAt = run.frame;
    if (!restart(run)) return;
  }
};

/** After the play, a game that has saved something must also run on that save. */
const thenOnItsSave = (play) => (run, game) => {
  play(run, game);
  if (run.probe.storage() === '{}') return;
  reload(run);
  const tappedAt = run.frame;
  if (resume(run)) drive(run, game, SECOND_ROUND_FRAMES, tappedAt);
};

/** Holds the pointer at x. 'follows' or 'lags' once the value has come or the time is up; '' if the round ended first. */
function steer(run, { path, withinMs }, x) {
  const tolerance = run.width / 10;
  for (let left = toFrames(withinMs); run.phase === 'playing'; waitUntilFree(run)) {
    run.press({ x, y: run.height * LOW });
    const before = run.frame;
    run.waitWhile('playing', Math.max(1, Math.min(3, left)));
    left -= run.frame - before;
    const value = read(run.view, path), isNumber = typeof value === 'number';
    if (isNumber && Math.abs(value - x) <= tolerance) return 'follows';
    if (left > 0 || run.phase !== 'playing') continue;
    const values = { x: Math.round(x), ms: Math.round(withinMs), path, tolerance: Math.round(tolerance) };
    run.miss('lags', { ...values, value: isNumber ? Math.round(value) : null });
    return 'lags';
  }
  return '';
}

function control(run, { spec: { controlCheck } }) {
  const places = [run.width / 4, (run.width * 3) / 4];
  start(run);
  for (let left = MAX_CONTROL_ROUNDS; left && resume(run); left--) {
    const result = steer(run, controlCheck, places[0]);
    if (result === 'follows') places.shift();
    if (result === 'lags' || !places.length) return;
  }
  run.miss('too short to steer', { path: controlCheck.path });
}

function touch(run, game) {
  if (!start(run)) return;
  drive(run, game, TOUCH_FRAMES, TAP_FRAME);
  run.wait(run.checkedFrames - run.frame);
}

/** Plays on to frame `last`. The engine takes in the browser's events, and moves the particles before the trial's shot. */
export function playTo(run, last) {
  const { shot, shotFrame } = run.trial;
  for (const first = run.frame; run.frame < last; ) {
    const toShot = shot ? shotFrame - run.frame : 0;
    if (toShot === 1) run.shoot(shot);
    else if (run.frame === first || (toShot > 0 && toShot <= PARTICLE_FRAMES)) run.step(ENGINE);
    else run.step();
  }
}

function replay(run) {
  run.inputs = run.trial.inputs;
  playTo(run, run.trial.frames);
}

export const TRIALS = {
  bot,
  idle,
  seed: thenOnItsSave(rounds(1)),
  rounds: thenOnItsSave(rounds(ROUNDS_IN_A_ROW)),
  random: thenOnItsSave(playRandomly),
  control,
  touch,
  clock: start,
  rule: playRule,
  sentences: listRules,
  replay,
  live() {}, // The browser's own events come between the calls of `playTo`.
};
