// Restarts the running game with values that are not saved.

import { formData } from "./controls.js";
import { post } from "./requests.js";

const frame = document.getElementById("game-frame");
const badge = document.getElementById("preview-badge").content.firstElementChild;
// The form whose values the game should run with, or null for the saved version.
let wanted = null;
let shown = "";
let busy = false;
let again = false;

/** A frame that is put in anew adds nothing to the browser's history. */
function load(url, data) {
  const stage = frame.parentNode;
  frame.remove();
  frame.name = frame.id;
  if (data) frame.removeAttribute("src");
  else frame.src = url;
  stage.append(frame, badge);
  badge.hidden = !data;
  if (data) {
    // Posted, since a level is too long for an address.
    const form = Object.assign(document.createElement("form"), { method: "post", action: url, target: frame.name, hidden: true });
    for (const [name, value] of data) form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    document.body.append(form);
    form.submit();
    form.remove();
  }
  return new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
}

async function showWanted() {
  const url = wanted?.dataset.preview ?? frame.dataset.src;
  const data = wanted && formData(wanted);
  if (data && !(await post(wanted, url, new URLSearchParams([...data, ["check", "1"]])))) return;
  const values = data ? `${url}&${data}` : "";
  if (values === shown) return;
  shown = values;
  await load(url, data);
}

// One build at a time: while a slider is dragged, only its latest value waits.
async function update() {
  again = true;
  if (busy) return;
  busy = true;
  while (again) {
    again = false;
    await showWanted();
  }
  busy = false;
}

export const previewedForm = () => wanted;

export function endPreview() {
  wanted = null;
  update();
}

export function preview(form) {
  const isSaved = !form.querySelector(".changed") && !form.querySelector("[data-try]");
  wanted = isSaved ? null : form;
  update();
}

// Restart loads the frame's address again, and a preview has none.
document.addEventListener(
  "click",
  (event) => {
    if (!shown || !event.target.closest("[data-restart]")) return;
    event.stopPropagation();
    shown = "restarting";
    update().then(() => frame.focus());
  },
  true,
);
