// Turns a person's mouse, fingers, keys, wheel and gamepads into input entries. LittleJS knows only one finger.
import * as engine from 'littlejsengine';
import { createTyping } from './typing.js';

const NOTCH_SIZES = [100, 3, 1]; // By deltaMode: pixels, lines and pages.
const WHEEL_REST_MS = 150;
const STICK_TILT = 0.5;
const PADS = [
  { stick: ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'], buttons: { 0: 'Space', 1: 'KeyX', 2: 'KeyZ', 3: 'KeyC', 8: 'Escape', 9: 'Enter' } },
  { stick: ['KeyA', 'KeyD', 'KeyW', 'KeyS'], buttons: { 0: 'KeyF', 1: 'KeyG', 9: 'Enter' } },
];

/** The engine counts the direction pad as the left stick. */
function padKeys({ stick, buttons }, pad) {
  const { x, y } = engine.gamepadStick(0, pad), tilts = [-x, x, y, -y];
  const down = Object.keys(buttons).filter((button) => engine.gamepadIsDown(+button, pad));
  return [...stick.filter((code, at) => tilts[at] > STICK_TILT), ...down.map((button) => buttons[button])];
}

/** Tab is left to the browser unless `takesTab`, so that a keyboard can leave the game. */
export function watchDevices(canvas, width, height, takesTab) {
  let waiting = [], listening = false, mouseIsDown = false, turned = 0, turnedAt = -Infinity, onPads = [];
  const typing = createTyping(add);

  function add(...entry) {
    const last = waiting[waiting.length - 1];
    if (entry[0] === 'move' && last?.[0] === 'move' && last[3] === entry[3]) waiting.pop();
    if (listening) waiting.push(entry);
  }

  const on = (type, handle) => addEventListener(type, (event) => listening && handle(event), { passive: false });
  const isOnButton = (event) => event.target.closest?.('button');

  /** In whole stage pixels, so that a recording plays the same on every size of screen. */
  function addPointer(type, { clientX, clientY, pointerType, pointerId }) {
    const box = canvas.getBoundingClientRect();
    const x = Math.round(engine.percent(clientX, box.left, box.right) * width);
    const y = Math.round(engine.percent(clientY, box.top, box.bottom) * height);
    if (pointerType === 'mouse') add(type, x, y);
    else add(type, x, y, pointerId + 1);
  }

  /** While one mouse button is held, the others go down and up in a pointermove. */
  function onMouse(event) {
    const wasDown = mouseIsDown;
    mouseIsDown = (event.buttons & 1) > 0 && (wasDown || (event.button === 0 && !isOnButton(event)));
    addPointer(mouseIsDown === wasDown ? 'move' : mouseIsDown ? 'press' : 'release', event);
  }

  for (const [name, type] of Object.entries({ down: 'press', move: 'move', up: 'release' })) {
    on(`pointer${name}`, (event) => {
      if (event.pointerType === 'mouse') onMouse(event);
      else if (type === 'release' || !isOnButton(event)) addPointer(type, event);
    });
  }
  on('pointercancel', () => add('letGo'));
  on('blur', () => add('letGo'));
  on('contextmenu', (event) => event.preventDefault());
  on('touchstart', (event) => {
    if (isOnButton(event)) return;
    if (event.cancelable) event.preventDefault();
    focus();
  });

  on('keydown', (event) => {
    const code = event.code || event.key; // A phone's Enter and Backspace have no code.
    if (event.isComposing || event.keyCode === 229 || (isOnButton(event) && /^(Enter|Space)$/.test(code))) return;
    if (!event.repeat || (typing.isOn() && code === 'Backspace')) add('keyDown', code);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const isText = event.key.length === 1;
    if (isText ? !typing.isOn() : /^(Arrow|Backspace|Home|End)/.test(code) || (takesTab && code === 'Tab')) event.preventDefault();
  });
  // A Mac reports no release of a key that went up while Command was held.
  on('keyup', (event) => (event.key === 'Meta' ? add('letGo') : add('keyUp', event.code || event.key)));

  // A touchpad sends many small turns. The first counts at once, and the rest as they add up.
  on('wheel', (event) => {
    if (event.ctrlKey) return;
    if (document.hasFocus()) event.preventDefault();
    const isFirst = event.timeStamp - turnedAt > WHEEL_REST_MS;
    turned = (isFirst ? 0 : turned) + event.deltaY / NOTCH_SIZES[event.deltaMode];
    turnedAt = event.timeStamp;
    const notches = Math.round(turned) || (isFirst ? Math.sign(turned) : 0);
    if (!notches) return;
    add('wheel', notches);
    turned = 0;
  });

  function pollPads(phase) {
    const keys = PADS.flatMap(padKeys);
    for (const code of onPads) if (!keys.includes(code)) add('keyUp', code);
    for (const code of keys) if (!onPads.includes(code)) add('keyDown', code);
    onPads = keys;
    if (phase !== 'playing' && PADS.some((_, pad) => engine.gamepadWasPressed(0, pad))) strike('Enter');
  }

  function strike(code) {
    add('keyDown', code);
    add('keyUp', code);
  }

  return {
    setTyping: (wanted) => typing.set(wanted && listening),

    /** Starts or stops listening. Either way, whatever was held is let go. */
    listen(wanted) {
      listening = wanted;
      mouseIsDown = false;
      waiting = [['letGo']];
      typing.set(false);
    },

    /** What has come since the last frame. */
    take(phase) {
      if (engine.gamepadsEnable) pollPads(phase);
      const entries = waiting;
      waiting = [];
      return entries;
    },
  };
}
