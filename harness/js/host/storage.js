// What ctx.storage gives. A save is the JSON text of an object that has the game's keys.
const MAX_BYTES = 100 * 1024;
const { parse, stringify } = JSON;

/** `saved` is the save to start from. One that cannot be read counts as empty. */
export function createStorage(saved) {
  let values = new Map(), characters = 0, changed = false; // Each value is JSON text.
  const saveOf = (entries) => `{${Array.from(entries, ([key, json]) => `${stringify(key)}:${json}`)}}`;
  const roomFor = (key, json) => (json === undefined ? 0 : stringify(key).length + json.length + 2);

  function set(given, value) {
    const key = String(given), json = stringify(value ?? undefined), old = values.get(key);
    if (json === old) return;
    const total = characters + roomFor(key, json) - roomFor(key, old);
    // A character takes at most three bytes, so a small save needs no measuring.
    const bytes = json !== undefined && total * 3 >= MAX_BYTES && new TextEncoder().encode(saveOf(new Map(values).set(key, json))).length;
    if (bytes > MAX_BYTES) throw new RangeError(`ctx.storage holds 100 KB, and with "${key}" it would hold ${Math.ceil(bytes / 1024)} KB`);
    if (json === undefined) values.delete(key);
    else values.set(key, json);
    characters = total;
    changed = true;
  }

  function clear() {
    changed ||= values.size > 0;
    values = new Map();
    characters = 0;
  }

  try {
    if (saved) for (const [key, value] of Object.entries(parse(saved))) set(key, value);
  } catch {
    clear();
  }
  changed = false;

  return {
    api: { get: (key, fallback = null) => (values.has(String(key)) ? parse(values.get(String(key))) : fallback), set, clear },
    save: () => saveOf(values),
    /** Whether it has changed since this was last asked. */
    takeChange() {
      const answer = changed;
      changed = false;
      return answer;
    },
  };
}
