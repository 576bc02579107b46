// What ctx.getInput() gives, from the browser's events or from a recording of them.
import * as engine from 'littlejsengine';

/** Outside play, Enter counts as a tap, so that a keyboard alone can start a round. */
function frameInput(pointer, isDown, wasPressed, phase) {
  if (phase && phase !== 'playing' && wasPressed('Enter')) pointer.pressed = true;
  return { pointer, isDown, wasPressed };
}

export function liveInput(width, height) {
  engine.inputClear();
  const unmoved = engine.mousePosScreen;
  const isDown = (code) => typeof code === 'string' && engine.keyIsDown(code);
  const wasPressed = (code) => typeof code === 'string' && engine.keyWasPressed(code);
  return (frame, phase) => {
    const { x, y } = engine.mousePosScreen === unmoved ? { x: width / 2, y: height / 2 } : engine.mousePosScreen;
    // Whole stage pixels, so that a recording plays the same on every size of screen.
    const pointer = {
      x: Math.round(x),
      y: Math.round(y),
      down: engine.mouseIsDown(0),
      pressed: engine.mouseWasPressed(0),
      released: engine.mouseWasReleased(0),
    };
    return frameInput(pointer, isDown, wasPressed, phase);
  };
}

/** The list may grow while it is played. An entry that is no input, such as a reload, is given to `onOther` by type. */
export function recordedInput(inputs, width, height, onOther) {
  const held = new Set(), pressed = new Set();
  const pointer = { x: Math.round(width / 2), y: Math.round(height / 2), down: false };
  const isDown = (code) => held.has(code), wasPressed = (code) => pressed.has(code);
  let next = 0;
  return (frame, phase) => {
    if (pressed.size) pressed.clear();
    pointer.pressed = pointer.released = false;
    for (; next < inputs.length && inputs[next][0] <= frame; next++) {
      const [, type, first, second] = inputs[next];
      if (type === 'keyDown') {
        held.add(first);
        pressed.add(first);
      } else if (type === 'keyUp') {
        held.delete(first);
      } else if (first === undefined) {
        onOther(type);
      } else {
        Object.assign(pointer, { x: first, y: second });
        if (type === 'press') pointer.down = pointer.pressed = true;
        if (type === 'release') Object.assign(pointer, { down: false, released: true });
      }
    }
    return frameInput({ x: pointer.x, y: pointer.y, down: pointer.down, pressed: pointer.pressed, released: pointer.released }, isDown, wasPressed, phase);
  };
}
