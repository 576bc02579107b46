// Sends an error that a visitor meets, with the play. What a visitor typed never leaves this device.

import { bodyOf, onError } from "./recorder.js";

const form = document.getElementById("error-report");
// The game's code can post what it likes, as often as it likes.
let left = 3;

/** A save may have a name that was typed on an earlier day. */
function mayHoldTyping({ storage, inputs } = {}) {
  return !inputs || (storage && storage !== "{}") || inputs.some(([, type]) => type === "text" || type === "compose");
}

onError(form.dataset, ({ recording, fields }) => {
  if (left-- <= 0) return;
  const isPrivate = "takesTyping" in form.dataset && mayHoldTyping(recording);
  // An error's text can quote what was typed.
  const kind = fields.error.match(/^(Type|Range|Reference|Syntax)Error/)?.[0] ?? "Error";
  const body = bodyOf(form, isPrivate ? { error: kind, no_play: "typed" } : fields);
  fetch(form.action, { method: "POST", body }).catch(() => null);
});
