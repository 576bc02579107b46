// Takes the play so far from the game's host, which records it on this device, and tells of the errors that it meets.

const PATIENCE_MS = 2500;
const frame = document.querySelector("[data-game-frame]");

function listen(type, handle, options) {
  addEventListener("message", ({ source, data }) => source === frame.contentWindow && data?.type === type && handle(data), options);
}

/** Null from a game that hangs or has not loaded, and from a version that was built before plays were recorded. */
async function askHost() {
  const asking = new AbortController();
  const recording = await new Promise((resolve) => {
    listen("game_recording", resolve, { signal: asking.signal });
    frame.contentWindow.postMessage({ type: "game_get_recording" }, "*");
    setTimeout(() => resolve(null), PATIENCE_MS);
  });
  asking.abort();
  return recording;
}

/** `limits` has maxFrames and maxBytes. Gives the host's recording, and the fields that the studio takes for it. */
export async function takePlay(limits) {
  const recording = await askHost();
  if (!recording) return { fields: { error: "", play: "", no_play: "none" } };
  const { seed, storage, inputs, frames, view } = recording;
  const play = JSON.stringify({ seed, storage, inputs, frames, view });
  const fits = inputs && frames <= limits.maxFrames && new Blob([play]).size <= limits.maxBytes;
  return { recording, fields: { error: String(recording.error ?? ""), play: fits ? play : "", no_play: fits ? "" : "too_long" } };
}

/** Calls `handle` with what `takePlay` gives, once for each play that stops with an error. */
export function onError(limits, handle) {
  let told = false;

  async function look(message = "") {
    const taken = await takePlay(limits);
    taken.fields.error ||= message;
    if (told || !taken.fields.error) return;
    told = true;
    handle(taken);
  }

  for (const type of ["game_loaded", "game_jumped"]) listen(type, () => (told = false));
  listen("game_error", ({ message }) => told || look(String(message)));
  look(); // The game may have stopped before this script ran.
}

export function bodyOf(form, fields) {
  const body = new FormData(form);
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  return body;
}
