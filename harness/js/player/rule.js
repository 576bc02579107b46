// Plays one rule. The rule runs in the guest's realm and asks for each action by name; its result is kept here.
import { askGuest, startBot } from './bot.js';
import { PROBLEM_OF } from './limits.js';
import { TAP_FRAME, reload, start, tapThrough } from './rounds.js';
import { SECOND, STOP, fingerName } from './run.js';

const MAX_FRAMES = 20 * 60 * SECOND; // Twice the longest round.
const AFTERMATH_FRAMES = SECOND / 2;
const MAX_WHAT_CHARACTERS = 500;

function actionsFor(run, game, end) {
  let botFrame, tappedAt = TAP_FRAME;
  const point = (x, y) => (Number.isFinite(x) && Number.isFinite(y) ? { x, y } : run.placeOf());
  const checked = (name, value, otherwise) => (PROBLEM_OF.get(name)(value) ? otherwise : value);
  const fingerOf = (given) => checked('finger', given, 0);
  const text = (given) => (typeof given === 'string' ? given : '');

  /** Presses anew, even if the finger is down. */
  function grab(x, y, finger) {
    if (run.held.has(fingerName(finger))) {
      run.release(finger);
      run.step();
    }
    run.press(point(x, y), finger);
  }

  /** An action that lets time pass: a frame, unless it says how many. */
  const timed = (action) => (first, second, third) => {
    const frames = action(first, second, third) ?? 1;
    run.wait(Math.min(frames, MAX_FRAMES + 1 - run.frame));
    return run.frame > MAX_FRAMES ? end('endless') : run.frame;
  };

  return new Map(Object.entries({
    frame: () => run.frame,
    view: () => run.viewText,
    texts: () => run.probe.texts(),
    calls: (from) => run.probe.calls(Number.isInteger(from) ? from : 0),
    find: (wanted) => run.probe.find(text(wanted)),
    storage: () => run.probe.storage(),
    music: () => run.probe.music(),
    problemOf: (name, value) => PROBLEM_OF.get(name)?.(value) ?? '',
    isKey: (code) => game.keys.has(code),
    held: () => (run.expectedAt = run.frame),
    broken: (what) => end('broken', text(what)),
    unreached: (what) => end('unreached', text(what)),
    wait: timed((frames) => (typeof frames === 'number' && frames > 1 ? Math.round(frames) : 1)),
    move: timed((x, y, finger) => run.move(point(x, y), fingerOf(finger))),
    press: timed((x, y, finger) => run.press(point(x, y), fingerOf(finger))),
    release: timed((finger) => run.release(fingerOf(finger))),
    type: timed((given) => run.give('text', checked('text', given))),
    wheel: timed((notches) => run.give('wheel', checked('notches', notches))),
    keyDown: timed((code) => void (game.keys.has(code) && run.key(code, true))),
    keyUp: timed((code) => void (game.keys.has(code) && run.key(code, false))),
    grab: timed((x, y) => grab(x, y, 0)),
    tap: timed((x, y, finger) => {
      grab(x, y, fingerOf(finger));
      run.wait(2);
      run.release(fingerOf(finger));
    }),
    startBot: timed(() => {
      botFrame = undefined;
      return 0;
    }),
    botFrame: timed(() => {
      if (run.phase === 'playing') (botFrame ??= startBot(run, game, tappedAt, run.frame > run.notes.startFrame))();
      return 0;
    }),
    reload: timed(() => {
      reload(run);
      tappedAt = run.frame;
      begin(run, tapThrough);
      return 0;
    }),
  }));
}

function begin(run, tap) {
  tap(run);
  if (run.trial.frozen) run.record('freeze');
}

export function playRule(run, game) {
  const { notes } = run;
  let over = false;

  function end(kind, text = '', stack = '') {
    over = true;
    notes.ending = { kind, text: text.slice(0, MAX_WHAT_CHARACTERS), stack, frame: run.frame };
    if (kind === 'broken') Object.assign(notes.ending, { viewBefore: run.earlierView, view: run.viewText });
    return null;
  }

  const actions = actionsFor(run, game, end);
  function ask(name, first, second, third) {
    if (over) return null;
    run.running = 'game';
    try {
      return actions.get(name)(first, second, third);
    } catch (error) {
      if (error !== STOP) throw error;
      over = true;
      return null;
    } finally {
      run.running = 'rule';
    }
  }

  begin(run, start);
  if (run.phase === 'ready') return;
  const { play } = game.rules, { error, stack } = askGuest(run, 'rule', () => play(run.trial.says, ask));
  if (notes.ending?.kind === 'broken') {
    run.wait(AFTERMATH_FRAMES);
    notes.ending.viewAfter = run.viewText;
  } else if (over) return;
  else if (error !== undefined) end('error', error, stack);
  else if (run.expectedAt === undefined) end('no expect');
  else notes.ending = { kind: 'proved', frame: run.expectedAt };
  over = true;
}

export function listRules(run, game) {
  const { sentences } = game.rules, { answer, error, stack } = askGuest(run, 'rule', sentences);
  const found = answer?.startsWith('[') && JSON.parse(answer);
  if (found && found.every((says) => typeof says === 'string')) run.notes.sentences = found;
  else run.notes.ending = { kind: 'error', text: error ?? 'an error that cannot be read', stack, frame: 0 };
}
