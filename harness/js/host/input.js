// What ctx.getInput() gives. A person's devices and a recording both come as entries of [frame, type, ...details].
export const MAX_FINGERS = 10;

/** An entry that is no input, such as a reload, is given to `onOther` by type. */
export function createReader(width, height, onOther) {
  const held = new Set(), struck = new Set();
  const isDown = (code) => held.has(code), wasPressed = (code) => struck.has(code);
  let fingers = [], lead; // Oldest first. `pointer` follows the lead, which is the newest.
  let x = Math.round(width / 2), y = Math.round(height / 2), pressed = false, released = false;
  let wheel = 0, text = '', composing = '', changed = false;

  /** `name` is what the entries call a finger. The game gets the lowest id that is free, whatever the device. */
  function addFinger(name) {
    let id = 0;
    while (fingers.some((finger) => finger.id === id)) id++;
    if (id === MAX_FINGERS) return undefined;
    fingers.push((lead = { name, id, down: true, pressed: true, released: false }));
    pressed = true;
    return lead;
  }

  function lift(finger) {
    finger.down = false;
    finger.released = true;
    released ||= finger === lead;
  }

  function touch(type, atX, atY, name = 0) {
    const finger = fingers.find((each) => each.down && each.name === name) ?? (type === 'press' ? addFinger(name) : undefined);
    if (finger) {
      finger.x = atX;
      finger.y = atY;
      if (type === 'release') lift(finger);
    }
    if (finger ? finger === lead : !fingers.some((each) => each.down)) {
      x = atX;
      y = atY;
    }
  }

  const reader = {
    typing: false,
    /** Whether anything was pressed, typed or turned in this frame. */
    hasActed: () => pressed || struck.size > 0 || text !== '' || wheel !== 0,

    beginFrame() {
      if (!reader.typing) composing = '';
      if (!changed) return;
      changed = pressed = released = false;
      wheel = 0;
      text = '';
      if (struck.size) struck.clear();
      fingers = fingers.filter((finger) => finger.down);
      for (const finger of fingers) finger.pressed = false;
      lead = fingers[fingers.length - 1];
      if (lead) ({ x, y } = lead);
    },

    take(entry) {
      const type = entry[1], first = entry[2];
      changed = true;
      if (type === 'move' || type === 'press' || type === 'release') touch(type, first, entry[3], entry[4]);
      else if (type === 'keyDown') {
        held.add(first);
        struck.add(first);
      } else if (type === 'keyUp') held.delete(first);
      else if (type === 'wheel') wheel += first;
      else if (type === 'text') text += reader.typing ? first : '';
      else if (type === 'compose') composing = reader.typing ? first : '';
      else if (type === 'letGo') {
        held.clear();
        fingers.forEach(lift);
      } else onOther(type);
    },

    /** Outside play, Enter counts as a tap, so that a keyboard alone can start a round. */
    read(phase) {
      const pointers = [];
      let down = false;
      for (let at = 0; at < fingers.length; at++) {
        const finger = fingers[at];
        down ||= finger.down;
        pointers[at] = { id: finger.id, x: finger.x, y: finger.y, down: finger.down, pressed: finger.pressed, released: finger.released };
      }
      const entered = phase !== undefined && phase !== 'playing' && struck.has('Enter');
      return { pointer: { x, y, down, pressed: pressed || entered, released }, pointers, wheel, text, composing, isDown, wasPressed };
    },
  };
  return reader;
}
