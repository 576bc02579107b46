// Where a person's save is kept: in this page's own localStorage, or by the parent of a sandboxed frame.
import { onMessage, post } from './messages.js';

const PATIENCE_MS = 1000;

function ownSaves(key) {
  const saved = localStorage.getItem(key); // Throws in a sandbox.
  return { load: async () => saved, keep: (save) => (save === '{}' ? localStorage.removeItem(key) : localStorage.setItem(key, save)) };
}

/** Nothing is sent before the parent has answered, so a game that began empty never replaces a save that was slow to come. */
function parentSaves(onLate) {
  let answered = false;
  return {
    load: () => new Promise((resolve) => {
      let take = resolve;
      onMessage('game_saved', ({ data }) => {
        if (!answered) take(data);
        answered = true;
      });
      post({ type: 'game_load_save' });
      setTimeout(() => {
        take = (data) => data && onLate(data);
        resolve();
      }, parent === window ? 0 : PATIENCE_MS);
    }),
    keep: (data) => answered && post({ type: 'game_save', data }),
  };
}

/** `load` gives a promise of the save. `keep` throws if the browser has no room. */
export function openSaves(saveAs, onLate) {
  try {
    if (saveAs) return ownSaves(`ninegate:save:${saveAs}`);
  } catch {
    // The parent may keep it instead.
  }
  return parentSaves(onLate);
}
