// The events that tell the parent page how play goes. What they mean depends on the game's form.
import { watchLevels } from './levels.js';

const ENGAGED_FRAMES = 60 * 60;

/** Returns a function to call after each frame, with the view and the frame's number. */
export function watchPlay(form, post, hasActed) {
  let view, phase, startedAt = 0, engaged = false;
  const noteLevel = watchLevels((level) => {
    const { levelCount, score } = view;
    if (Number.isInteger(level) && Number.isInteger(levelCount)) post({ type: 'game_level', level, levelCount, score });
  });

  return (given, frame) => {
    view = given;
    if (form === 'levels') noteLevel(view?.phase, view?.level, view?.won);
    if (form === 'open' && phase === 'playing' && !engaged && frame - startedAt >= ENGAGED_FRAMES && hasActed()) {
      engaged = true;
      post({ type: 'game_engaged' });
    }
    if (view?.phase === phase) return;
    phase = view?.phase;
    if (phase === 'playing') {
      startedAt = frame;
      engaged = false;
      post({ type: 'game_start' });
    } else if (phase === 'gameover') {
      const completed = form === 'endless' || view.won !== false; // Losing is the only way to the end of an endless game.
      post({ type: 'game_end', completed, score: view.score, durationMs: Math.round((frame - startedAt) * (1000 / 60)) });
    }
  };
}
