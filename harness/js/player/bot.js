// The bot: it asks a policy for steps, and carries them out frame by frame.
import { DRIVERS, timedInputs } from './drivers.js';
import { PROBLEM_OF } from './limits.js';
import { fingerName, toFrames } from './run.js';

const LOOK_FRAMES = 6;
const MAX_STEPS = 2000;
const TYPES = ['move', 'press', 'release', 'keyDown', 'keyUp', 'text', 'wheel', 'wait'];
const NEEDS = { keyDown: 'code', keyUp: 'code', text: 'text', wheel: 'notches' };
const LIMITS = { x: [-Infinity, Infinity], y: [-Infinity, Infinity], ms: [0, 600_000], frames: [0, 36_000] };

/** Calls the guest, and gives its `answer`, or its `error` and `stack`. */
export function askGuest(run, name, call) {
  const before = run.running;
  run.running = name;
  const text = call();
  run.running = before;
  if (text[0] === '=') return { answer: text.slice(1) };
  const [error, stack = ''] = text.slice(1).split('\0');
  return { error: error.slice(0, 500), stack: stack.slice(0, 4000) };
}

function stepProblem(step, keys) {
  if (!TYPES.includes(step?.type)) return `type must be one of ${TYPES.join(', ')}`;
  for (const name in step) {
    const value = step[name];
    if (value === null || name === 'type') continue;
    if (name === 'code') {
      if (!keys.has(value)) return `${JSON.stringify(value)} is not a KeyboardEvent.code such as Space, ArrowLeft, KeyA or Digit1`;
    } else if (PROBLEM_OF.has(name)) {
      const problem = PROBLEM_OF.get(name)(value);
      if (problem) return problem;
    } else if (!Object.hasOwn(LIMITS, name)) return `a step has no field ${name}`;
    else if (typeof value !== 'number') return `${name} must be a number`;
    else if (value < LIMITS[name][0] || value > LIMITS[name][1]) return `${name} must be from ${LIMITS[name].join(' to ')}`;
  }
  if (step.type in NEEDS && step[NEEDS[step.type]] == null) return `${step.type} needs a ${NEEDS[step.type]} field`;
  const given = (step.x != null) + (step.y != null);
  return given === 1 || (step.type === 'move' && !given) ? `${step.type} needs numbers for x and y` : '';
}

/** bot.js as a function that gives checked steps. */
function projectPolicy(run, { bot: { forget, decide }, keys }) {
  function ask(call) {
    const { answer, error, stack } = askGuest(run, 'bot', call);
    return answer ?? run.fail('bot error', error, stack);
  }

  ask(forget);
  return () => {
    const view = run.viewText, answer = ask(() => decide(view)), steps = JSON.parse(answer);
    const isList = Array.isArray(steps) && steps.length <= MAX_STEPS;
    const problem = isList ? steps.map((step) => stepProblem(step, keys)).find(Boolean) : `at most ${MAX_STEPS}, in an array`;
    return problem ? run.fail('bot steps', `${answer.slice(0, 300)} (${problem.slice(0, 150)})`) : steps;
  };
}

function policyFor(run, game, tappedAt, joinsLate) {
  const { driver, inputs } = game.spec, memory = {}, framesSinceTap = () => run.frame - tappedAt;
  if (driver?.type === 'policy') return projectPolicy(run, game);
  const policy = driver ? DRIVERS[driver.type](driver, run) : timedInputs(inputs, framesSinceTap, joinsLate ? framesSinceTap() : 0);
  return () => policy(run.view, memory);
}

/** Returns a function that acts as the bot would, and then plays one frame. */
export function startBot(run, game, tappedAt, joinsLate = false) {
  const decide = policyFor(run, game, tappedAt, joinsLate);
  let steps = [], next = 0, framesLeft = 0;

  /** Takes steps up to the next wait, and returns its frames. */
  function act() {
    for (; ; next++) {
      if (next === steps.length) {
        [steps, next] = [decide(), 0];
        if (!steps.some(({ type }) => type === 'wait')) steps.push({ type: 'wait', frames: LOOK_FRAMES });
      }
      const step = steps[next], { type, code } = step, finger = step.finger ?? 0, point = step.x == null ? run.placeOf(finger) : step;
      if (type === 'wait') {
        next++;
        return Math.max(1, Math.round(step.frames ?? toFrames(step.ms ?? 100)));
      }
      if (type === 'text' || type === 'wheel') {
        run.give(type, step[NEEDS[type]]);
        continue;
      }
      if (type === 'move' || type === 'release') run.move(point, finger);
      if (type === 'move') continue;
      const isKey = type === 'keyDown' || type === 'keyUp', down = type === 'press' || type === 'keyDown';
      const name = isKey ? code : fingerName(finger);
      if (down !== run.held.has(name) && run.mustWaitToChange(name)) return 1;
      if (isKey) run.key(code, down);
      else if (down) run.press(point, finger);
      else run.release(finger);
    }
  }

  return () => {
    framesLeft ||= act();
    framesLeft -= 1;
    run.step();
  };
}

/** Plays until the round ends, or until `frames` after its start tap. */
export function drive(run, game, frames, tappedAt) {
  if (run.phase !== 'playing') return;
  const playFrame = startBot(run, game, tappedAt);
  while (run.phase === 'playing' && run.frame < tappedAt + frames) playFrame();
}
