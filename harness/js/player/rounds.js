// The life of a round, as the contract has it: the start tap, the end, the end screen and the restart.
import { SECOND } from './run.js';

export const TAP_FRAME = 6; // The same in every run, so that their frames can be compared.
export const FRESH_FRAMES = 20;
const END_FRAMES = 60 * SECOND;
const END_SCREEN_FRAMES = 3 * SECOND;
const GUARD_FRAMES = SECOND + 3; // A game may ignore taps for a second after it ends.
const COUNTDOWN_FRAMES = 15 * SECOND;

/** Taps the centre and gives the game a moment to leave its phase. Returns the scores that it showed since it did. */
export function tapThrough(run) {
  const { phase } = run;
  run.press(run.centre);
  run.step();
  const pressed = run.view;
  run.step();
  run.release();
  run.step();
  run.waitWhile(phase, SECOND);
  return [pressed, run.view].filter((view) => view.phase !== phase).map((view) => view.score);
}

/** Shows the start screen for a moment, unless that has been done, and taps. False if no round began. */
export function start(run) {
  run.wait(TAP_FRAME - run.frame);
  run.firstScore = run.view.score;
  if (run.phase !== 'ready') run.miss('starts by itself', { phase: run.phase });
  run.tapsOnRelease = tapThrough(run).length === 1;
  Object.assign(run.notes, { startView: run.view, startFrame: run.frame });
  if (run.phase === 'ready') run.miss('does not start');
  return run.phase !== 'ready';
}

/** Gives the round its 60 seconds to end. True if it has. */
export function awaitEnd(run) {
  if (run.phase === 'playing') {
    run.letGo();
    run.waitWhile('playing', END_FRAMES);
  }
  return noteRound(run);
}

/** Notes how the run's first round stands. True if it has ended. */
export function noteRound(run) {
  const { view } = run, ended = run.phase === 'gameover';
  const won = ended && typeof view.won === 'boolean' ? view.won : null;
  run.notes.endFrame ??= run.frame;
  run.notes.round ??= { ended, won, score: view.score, durationMs: Math.round(((run.frame - TAP_FRAME) * 1000) / SECOND), view };
  return ended;
}

/** Three idle seconds at gameover, the last frame of which may be shot. What was being held stays held. */
export function stayEnded(run, shot) {
  // A tap under way is finished, unless the game would take that for a new one.
  if (!run.tapsOnRelease) run.letGo(run.frame - 2);
  const endedAt = run.frame;
  run.waitWhile('gameover', END_SCREEN_FRAMES - 1);
  if (run.phase !== 'gameover') run.miss('leaves gameover', { seconds: +((run.frame - endedAt) / SECOND).toFixed(2) });
  if (shot) run.shoot(shot);
  else run.step();
}

export function waitUntilFree(run) {
  for (let left = COUNTDOWN_FRAMES; left && run.phase === 'playing' && run.busy; left--) run.step();
}

/** Taps from gameover into play. Returns the scores that the game showed on the way. */
function playAgain(run) {
  run.letGo();
  run.step();
  const scores = run.phase === 'gameover' ? tapThrough(run) : [run.view.score];
  return run.phase === 'ready' ? [...scores, ...tapThrough(run)] : scores;
}

/** Gets into a round that takes input, starting another if this one is over. */
export function resume(run) {
  if (run.phase !== 'playing') {
    run.letGo();
    run.waitWhile('gameover', GUARD_FRAMES);
    playAgain(run);
  }
  waitUntilFree(run);
  return run.phase === 'playing';
}

/** Makes the game anew with the save that it has, and shows its first screen for a moment. */
export function reload(run) {
  run.letGo();
  run.step();
  run.record('reload');
  run.wait(TAP_FRAME);
}

/** Checks that a tap at gameover gives a fresh round. True if one is under way. */
export function restart(run, lastsFrames = FRESH_FRAMES) {
  const endedWith = run.view.score, scores = playAgain(run), score = scores.at(-1);
  const began = [run.firstScore, run.notes.startView.score];
  if (!scores.length || run.phase === 'ready') {
    run.miss('does not restart');
    return false;
  }
  // A score that is worked out from something which was kept is back at its start for one frame only.
  const jumpedBack = began.every((first) => Math.abs(score - endedWith) < Math.abs(score - first));
  const wasReset = scores.some((shown) => Math.min(...began) <= shown && shown <= Math.max(...began));
  if (jumpedBack || !wasReset) run.miss('keeps the score', { score, first: began[0] });
  waitUntilFree(run);
  run.waitWhile('playing', lastsFrames);
  if (run.phase !== 'playing') run.miss('ends at once');
  return run.phase === 'playing';
}
