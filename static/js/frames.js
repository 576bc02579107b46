// A game's frame has no origin and so no storage. This page keeps its save, under the frame's data-save, and its mute.
import { stored } from "./storage.js";

const MAX_SAVE_CHARACTERS = 100 * 1024;
const MUTED = "ninegate:muted";

const frames = () => [...document.querySelectorAll("iframe[data-game-frame]")];
const tell = (frame, message) => frame.contentWindow?.postMessage(message, "*");
// The key that each frame loaded from. A save goes back there, even if the page has named another since.
const keys = new WeakMap();

function greet(frame) {
  const key = frame.dataset.save && `ninegate:save:${frame.dataset.save}`;
  keys.set(frame, key);
  tell(frame, { type: "game_saved", data: (key && stored((storage) => storage.getItem(key))) || null });
}

function keep(frame, save) {
  const key = keys.get(frame);
  if (!key || typeof save !== "string" || save.length > MAX_SAVE_CHARACTERS) return;
  const kept = stored((storage) => {
    if (save === "{}") storage.removeItem(key);
    else storage.setItem(key, save);
    return true;
  });
  if (!kept) tell(frame, { type: "game_unsaved" });
}

const tellMute = (frame) => tell(frame, { type: "game_mute", muted: stored((storage) => storage.getItem(MUTED)) === "true" });

addEventListener("message", ({ source, data }) => {
  const frame = frames().find((each) => each.contentWindow === source);
  if (!frame) return;
  if (data?.type === "game_load_save") greet(frame);
  if (data?.type === "game_save") keep(frame, data.data);
  if (data?.type === "game_loaded") tellMute(frame);
  if (data?.type === "game_muted") stored((storage) => storage.setItem(MUTED, data.muted === true));
});

// A frame may have asked before this script ran.
frames().forEach(greet);
frames().forEach(tellMute);
