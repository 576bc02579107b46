// Restarts the running game with values that are not saved.

import { changedValues } from "./controls.js";

const frame = document.getElementById("game-frame");
const badge = document.getElementById("preview-badge").content.firstElementChild;
let wanted = frame.dataset.src;
let loading = false;

// One build at a time: while a slider is dragged, only its latest value waits.
function load() {
  if (loading || frame.getAttribute("src") === wanted) return;
  loading = true;
  // A frame that is put back after its address changed adds nothing to the browser's history.
  const stage = frame.parentNode;
  frame.remove();
  frame.setAttribute("src", wanted);
  stage.append(frame, badge);
  badge.hidden = wanted === frame.dataset.src;
}

frame.addEventListener("load", () => {
  loading = false;
  load();
});

export function endPreview() {
  wanted = frame.dataset.src;
  load();
}

export function preview(form) {
  // A game may come with a value outside its own range, which must not block the others.
  if (form.querySelector(".changed :invalid")) return;
  const url = new URL(form.dataset.preview, location.href);
  for (const [name, value] of changedValues(form)) url.searchParams.set(name, value);
  wanted = url.search ? url.href : frame.dataset.src;
  load();
}
