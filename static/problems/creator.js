// "Something is wrong" under the game, the errors that its creator meets, and the Problems tab.

import { refresh } from "../changes/log.js";
import { previewedForm } from "../changes/preview.js";
import { post, request } from "../changes/requests.js";
import { bodyOf, onError, takePlay } from "./recorder.js";

const dialog = document.getElementById("report-dialog");
const form = dialog.querySelector("form");
const attached = form.querySelector("[data-attached]");
const panel = document.getElementById("problems-panel");
const count = document.querySelector("[data-problem-count]");
// A promise of the fields for the play, as it stood when the dialog opened.
let play;
let latest = 0;

async function refreshList() {
  const mine = ++latest;
  const html = await request(panel.dataset.url).catch(() => null);
  if (html === null || mine !== latest) return;
  panel.innerHTML = html;
  const open = Number(panel.firstElementChild.dataset.openCount);
  Object.assign(count, { textContent: open, hidden: !open });
}

function say(state, frames = 0) {
  attached.textContent = attached.getAttribute(`data-${state}`).replace("{seconds}", Math.round(frames / 60));
}

/** Values that are only previewed belong to no version, so their play cannot be replayed. */
async function attachPlay() {
  if (previewedForm()) {
    say("preview");
    return {};
  }
  say("waiting");
  const { recording, fields } = await takePlay(form.dataset);
  say(fields.no_play || "taken", recording?.frames);
  return fields;
}

async function send(sent, url, fields, isFix) {
  if (sent.ariaBusy) return;
  sent.ariaBusy = "true";
  const accepted = await post(sent, url, bodyOf(sent, await fields));
  sent.ariaBusy = null;
  if (accepted && sent === form) {
    form.reset();
    dialog.close();
  }
  if (accepted) location.hash = isFix ? "#chat" : "#problems";
  if (accepted && isFix) refresh();
  // A refusal in the list must stay to be read. One in the dialog may have left a report.
  if (accepted || sent === form) refreshList();
}

document.querySelector('[data-open="report-dialog"]').addEventListener("click", () => {
  form.querySelector('[role="alert"]').hidden = true;
  play = attachPlay();
});

document.addEventListener(
  "submit",
  (event) => {
    const { target, submitter } = event;
    if (!target.matches("[data-problem]")) return;
    event.preventDefault();
    const isFix = submitter?.name === "fix";
    const fields = target === form ? play.then((taken) => (isFix ? { ...taken, fix: "yes" } : taken)) : {};
    send(target, submitter?.getAttribute("formaction") ?? target.action, fields, isFix);
  },
  true,
);

onError(form.dataset, async ({ fields }) => {
  if (previewedForm()) return;
  await request(form.action, { method: "POST", body: bodyOf(form, { ...fields, words: "" }) }).catch(() => null);
  refreshList();
});

document.querySelector('[data-tab="problems"]').addEventListener("click", refreshList);
document.getElementById("chat-log").addEventListener("job:ended", refreshList);
