// Plays trials next to the game, in a realm of its own that only the debugger can reach. It gives the probe and the
// guests nothing but strings, numbers and booleans, and takes nothing else from them. The verdict is made in Python.
import { Run, STOP } from './run.js';
import { TRIALS, playTo } from './trials.js';

/** `game` has the play-spec and the keys; `bot` and `rules` are the guests, where the project has them. */
export function attach(probe, gameText, bot, rules) {
  const game = JSON.parse(gameText);
  Object.assign(game, { bot, rules, keys: new Set(game.keys) });
  let run;

  function guarded(action) {
    try {
      action();
      return true;
    } catch (error) {
      if (error === STOP) return false;
      if (run.running === 'game') throw error;
      // The guest's realm has been made to answer with nonsense.
      if (run.running === 'bot') probe.noteFault('bot error', 'an error that cannot be read', '');
      return false;
    }
  }

  return {
    ready: () => probe.boot(),
    bootReport: () => probe.report(),
    size: () => probe.size(),
    startClock: () => probe.startClock(),
    stopClock: () => probe.stopClock(),

    play(trialText) {
      const trial = JSON.parse(trialText);
      run = new Run(probe, JSON.parse(probe.size()), trial);
      if (trial.kind !== 'sentences' && !probe.restart(trial.seed, trial.kind === 'live', !!trial.paints, trial.kind === 'rule', trial.storage)) return;
      run.notes.finished = guarded(() => TRIALS[trial.kind](run, game));
    },

    playTo: (last) => guarded(() => playTo(run, last)),

    /** A call of its own, so that it also works after a hang, and takes in what the browser reports late. */
    report() {
      const seen = run.trial.kind === 'sentences' ? '{}' : probe.report();
      const { notes, running, earlierView, inputs } = run;
      const fault = run.phase === '' || !notes.finished;
      return `[${seen},${JSON.stringify({ ...notes, running, viewBefore: fault ? earlierView : undefined, inputsText: JSON.stringify(inputs) })}]`;
    },
  };
}
