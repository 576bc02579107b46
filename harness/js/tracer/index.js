// Plays recorded inputs and notes what the game does, so that two versions can be compared. It judges nothing.
import { add, hashText, list, mix, now, record, stringify } from '../probe/builtins.js';
import { hashDrawing } from './drawing.js';

const MOMENT_EVERY_FRAMES = 6;
const CALL_BUDGET_MS = 200; // Answer this often, so that silence means a hang.

export function attach({ seed, inputs, readsBack }) {
  const canvas = document.getElementById('game-engine');
  canvas.style.visibility = 'hidden';
  const takeDrawing = hashDrawing(canvas.getContext('2d', { willReadFrequently: true }), readsBack);
  let frame = 0, engine = 0, failed = false, view;

  function called(name, argument) {
    try {
      engine = hashText(engine, name + stringify(argument));
    } catch {
      // An argument with a cycle is harmless to the engine.
    }
  }

  const hashOfFile = record();
  const heard = (what, file = '') => (engine = mix(hashText(engine, what), (hashOfFile[file] ??= hashText(0, file))));
  const watcher = record({ called, heard, drawn: (given) => (view = given), failed: () => (failed = true) });
  const controls = window.__GameBundle.boot({ seed, inputs, stepped: true, watcher });

  return record({
    ready: () => controls.ready,

    restart(otherInputs) {
      frame = engine = 0;
      controls.restart({ seed, inputs: otherInputs });
    },

    /** The moments on the way to frame `last`: fewer when the call has been long, and none once the game has failed. */
    play(last) {
      const moments = list(), endsAt = now() + CALL_BUDGET_MS;
      while (frame < last && !failed && !(moments.length && now() > endsAt)) {
        controls.step(1);
        frame += 1;
        if (failed || (frame % MOMENT_EVERY_FRAMES && frame < last)) continue;
        add(moments, record({ frame, view: stringify(view) ?? 'null', drawing: takeDrawing(), engine }));
      }
      return stringify(moments);
    },
  });
}
