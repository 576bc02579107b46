/** What `use` makes of a store, or null: a browser may forbid storage, or have no room. */
export function stored(use, name = "localStorage") {
  try {
    return use(window[name]);
  } catch {
    return null;
  }
}
