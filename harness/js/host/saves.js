// Where a person's save is kept: in this page's own localStorage, or by the parent of a sandboxed frame.
import { onMessage, post } from './messages.js';

const PATIENCE_MS = 200; // Short, as a page that keeps no saves never answers.

function ownSaves(key) {
  const saved = localStorage.getItem(key); // Throws in a sandbox.
  return { load: async () => saved, keep: (save) => (save === '{}' ? localStorage.removeItem(key) : localStorage.setItem(key, save)) };
}

/** Nothing is sent before the parent has answered, so a game that began empty never replaces a save that was slow to come. */
function parentSaves(onLate) {
  let answered = false, unsent;
  const keep = (data) => (answered ? post({ type: 'game_save', data }) : (unsent = data));
  const load = () => new Promise((resolve) => {
    let take = resolve;
    onMessage('game_saved', ({ data }) => {
      if (answered) return;
      answered = true;
      take(data);
    });
    post({ type: 'game_load_save' });
    setTimeout(() => {
      take = (data) => (data ? onLate(data) : unsent && keep(unsent));
      resolve();
    }, parent === window ? 0 : PATIENCE_MS);
  });
  return { load, keep };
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
