// The bot plays a game of the form `levels` from its first level to its last.
import { watchLevels } from '../host/levels.js';
import { startBot } from './bot.js';
import { TAP_FRAME, noteRound, resume } from './rounds.js';
import { SECOND, toFrames } from './run.js';

const MAX_LEVELS = 200;
const TRIES = 3;
const MAX_MINUTES = 60;

/** Gives the kind of miss that stopped the bot and its values, or nothing once the last level is won. */
function winAll(run, game, levels) {
  const allowed = toFrames(game.spec.maxPlayMs), { count, startFrames } = levels;
  let deadline = run.frame + allowed, losses = 0, level, playFrame = startBot(run, game, TAP_FRAME);
  const noteLevel = watchLevels((won) => {
    if (won !== levels.won + 1 || won > count) return;
    levels.won = won;
    deadline = run.frame + allowed;
    losses = 0;
  });
  run.afterStep = () => {
    level = run.probe.level();
    noteLevel(run.phase, level, run.phase === 'gameover' ? run.view.won : undefined);
    if (run.phase === 'playing' && level === startFrames.length + 1 && level <= count) startFrames.push(run.frame);
  };
  run.afterStep();

  for (;;) {
    const isOver = run.phase === 'gameover', next = Math.min(levels.won + 1, count);
    if (isOver && levels.won === count && run.view.won === true) return undefined;
    if (run.frame >= MAX_MINUTES * 60 * SECOND) return ['levels too long', { level: next, count, minutes: MAX_MINUTES }];
    if (run.frame >= deadline) return [next === count ? 'last level not won' : 'level not won', { level: next, count, seconds: allowed / SECOND }];
    if (run.phase === 'playing') {
      if (level > levels.won + 1) return ['skips a level', { level: next, shown: level }];
      playFrame();
      continue;
    }
    const isLost = isOver && run.view.won !== true;
    if (isLost && ++losses === TRIES) return ['level lost', { level: next, count, tries: TRIES }];
    const { won } = levels, tappedAt = run.frame;
    if (!resume(run) && levels.won === won) return ['no next level', { level: next }];
    playFrame = startBot(run, game, tappedAt);
    if (isLost) deadline = run.frame + allowed;
  }
}

/** True if the bot won them all. */
export function playLevels(run, game) {
  const { level, levelCount: count } = run.view, levels = { count, won: 0, startFrames: [] };
  const isSound = level === 1 && Number.isInteger(count) && count >= 1 && count <= MAX_LEVELS;
  if (isSound) run.notes.levels = levels;
  const miss = isSound ? winAll(run, game, levels) : ['no levels', { most: MAX_LEVELS }];
  run.afterStep = undefined;
  if (miss) run.miss(...miss);
  noteRound(run);
  run.notes.round.won = !miss;
  return !miss;
}
