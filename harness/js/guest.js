// Runs bot.js or rules.test.js, in a realm that holds nothing else. Only strings, numbers and booleans come in or go
// out, so whatever that code does to this realm, it changes no more than its own answers.
const { parse, stringify } = JSON;
const toText = String;
const STOP = Symbol('The run is over.');

// The browser's own does nothing in a realm that has no page.
globalThis.structuredClone = (original) => {
  const copies = new Map();
  const copy = (value) => {
    if (typeof value !== 'object' || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    if (ArrayBuffer.isView(value)) return value.slice();
    if (value instanceof Map || value instanceof Set) return new value.constructor(Array.from(value, copy));
    copies.set(value, Array.isArray(value) ? [] : {});
    for (const name of Object.keys(value)) copies.get(value)[name] = copy(value[name]);
    return copies.get(value);
  };
  return copy(original);
};
// A core.js may make these, and a realm without a page has only those that it has already used.
void [Path2D, DOMMatrix, OffscreenCanvas, TextEncoder, TextDecoder, URL];

const BUILT_INS = ['Object', 'Function', 'Array', 'String', 'Number', 'Map', 'Set', 'RegExp', 'Math', 'JSON', 'Reflect'];
const { getOwnPropertyNames } = Object;
const ORIGINAL_KEYS = BUILT_INS.flatMap((name) => [globalThis[name], globalThis[name].prototype])
  .filter(Boolean).map((owner) => [owner, new Set(getOwnPropertyNames(owner))]);

/** Evaluates the file anew, without what it added to the built-ins last time, and gives its default export. */
function afresh(load) {
  for (const [owner, keys] of ORIGINAL_KEYS) {
    for (const key of getOwnPropertyNames(owner)) if (!keys.has(key)) Reflect.deleteProperty(owner, key);
  }
  return load().default;
}

/** Gives "=" and the action's answer, or "!" and what it threw, with the stack after a NUL. */
function attempt(action) {
  try {
    return `=${action()}`;
  } catch (error) {
    try {
      return error === STOP ? '=' : `!${toText(error)}\0${toText(error?.stack)}`;
    } catch {
      return '!an error that cannot be read\0';
    }
  }
}

/** `load` evaluates bot.js anew, so that neither its memory nor its variables outlive a round. */
export function bot(load) {
  let decide, memory;
  return {
    forget: () => attempt(() => void ((decide = afresh(load)), (memory = {}))),
    decide: (view) => attempt(() => stringify(decide(parse(view), memory) ?? []) ?? 'null'),
  };
}

/** What a rule is given. `ask` is the player's; it answers null once the run is over. */
function gameFor(ask) {
  let frame, view, texts, calls = [];

  function call(name, first, second, third) {
    let answer;
    try {
      answer = ask(name, first, second, third);
    } catch {
      throw new RangeError('Maximum call stack size exceeded'); // What was caught belongs to the player's realm.
    }
    if (answer === null) throw STOP;
    return answer;
  }

  /** Whatever lets time pass answers with the new frame. */
  function play(name, first, second, third) {
    const before = frame;
    frame = call(name, first, second, third);
    if (frame !== before) view = texts = undefined;
    return frame !== before;
  }

  function toFrames(ms, name) {
    if (typeof ms !== 'number' || !(ms >= 0)) throw new TypeError(`game.${name} needs a time in ms, not ${toText(ms)}`);
    return Math.round(ms * 0.06);
  }

  function place(point, name) {
    const x = point?.x, y = point?.y;
    if (Number.isFinite(x) && Number.isFinite(y)) return { x, y };
    throw new TypeError(`game.${name} needs a point with numbers for x and y, not ${stringify(point)}`);
  }

  /** `kind` is finger, text or notches. */
  function checked(kind, value) {
    const problem = call('problemOf', kind, typeof value === 'string' || typeof value === 'number' ? value : null);
    if (problem) throw new TypeError(`${problem}, not ${stringify(value)}`);
    return value;
  }

  // `points.forEach(game.tap)` gives a list after the finger, and means no finger by its index.
  const fingerOf = (finger, list) => (finger === undefined || list ? 0 : checked('finger', finger));
  const pointer = (action) => (point, finger, list) => {
    const { x, y } = place(point, action);
    play(action, x, y, fingerOf(finger, list));
  };

  function key(name, code) {
    if (call('isKey', code)) play(name, code);
    else throw new TypeError(`${stringify(code)} is not a KeyboardEvent.code such as Space, ArrowLeft, KeyA or Digit1`);
  }

  const game = {
    get view() {
      return (view ??= parse(call('view')));
    },
    get texts() {
      return (texts ??= parse(call('texts')));
    },
    get calls() {
      const more = parse(call('calls', calls.length));
      return (calls = more.length ? calls.concat(more) : calls).slice();
    },
    get storage() {
      return parse(call('storage'));
    },
    get music() {
      return call('music') || null;
    },
    get ms() {
      return Math.round(frame / 0.06);
    },
    wait: (ms = 0) => void play('wait', toFrames(ms, 'wait')),
    press: pointer('press'),
    move: pointer('move'),
    release: (finger) => void play('release', typeof finger === 'number' ? fingerOf(finger) : 0),
    type: (text) => void play('type', checked('text', text)),
    wheel: (notches) => void play('wheel', checked('notches', notches)),
    keyDown: (code) => key('keyDown', code),
    keyUp: (code) => key('keyUp', code),
    tap: pointer('tap'),
    reload: () => void play('reload'),
    find: (text) => parse(call('find', toText(text))),
    need: (condition, what = '') => void (condition || call('unreached', toText(what))),
    expect: (condition, what = '') => void (condition ? call('held') : call('broken', toText(what))),

    drag(from, to, ms = 200) {
      const start = place(from, 'drag'), end = place(to, 'drag'), frames = Math.max(1, toFrames(ms, 'drag'));
      play('grab', start.x, start.y);
      for (let at = 1; at <= frames; at++) {
        play('move', start.x + ((end.x - start.x) * at) / frames, start.y + ((end.y - start.y) * at) / frames);
      }
      play('release');
    },

    until(done, ms, each) {
      for (const last = frame + toFrames(ms, 'until'); !done(game.view); ) {
        if (frame >= last) return false;
        const before = frame;
        each?.(game.view);
        if (frame === before) play('wait', 1);
      }
      return true;
    },

    bot(done = () => false, ms = 60_000) {
      const last = frame + toFrames(ms, 'bot');
      play('startBot');
      while (!done(game.view)) if (frame >= last || !play('botFrame')) return false;
      return true;
    },
  };
  play('frame');
  return game;
}

/** `load` evaluates rules.test.js anew, so that no rule finds what another has left. */
export function rules(load) {
  // All rules share this realm, so none may replace a built-in. V8 slows down in every realm if these few are touched.
  const left = ['constructor', 'exec', 'valueOf'], fixed = { writable: false, configurable: false };
  for (const name of BUILT_INS) Object.defineProperty(globalThis, name, fixed);
  for (const [owner, keys] of ORIGINAL_KEYS) {
    for (const key of owner === Object.prototype || owner === Function.prototype ? [] : keys) {
      const isMethod = typeof Object.getOwnPropertyDescriptor(owner, key).value === 'function';
      if (isMethod && !left.includes(key)) Object.defineProperty(owner, key, fixed);
    }
  }

  function table() {
    const found = afresh(load);
    if (typeof found === 'object' && found !== null && !Array.isArray(found)) return found;
    throw new TypeError('The default export must be an object of rules: { "A sentence"(game) { … } }');
  }

  return {
    sentences: () => attempt(() => stringify(Object.keys(table()))),
    play: (says, ask) => attempt(() => {
      const all = table();
      if (typeof all[says] !== 'function') throw new TypeError('A rule must be a function');
      const result = all[says](gameFor(ask));
      if (result?.then || result?.next) throw new TypeError('A rule must be a plain function, with no async or yield');
      return '';
    }),
  };
}
