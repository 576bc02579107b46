// Sends the change forms without leaving the page, so that the game keeps running beside the conversation.

import { drop, keep } from "../js/drafts.js";
import { formData, show, takeFrom } from "./controls.js";
import { refresh } from "./log.js";
import { endPreview, preview } from "./preview.js";
import { post } from "./requests.js";

const ask = document.getElementById("ask");
const { words } = ask.elements;

function setWords(text) {
  words.value = text;
  keep(ask);
}

function giveBack(text) {
  if (!words.value.includes(text)) setWords(`${text}\n${words.value}`.trim());
  words.focus();
}

/** Values stay in their controls until a version has them, since the job may yet fail. */
async function send(form, button) {
  const sent = words.value;
  const data = formData(form);
  if (button?.name) data.append(button.name, button.value);
  form.ariaBusy = "true";
  const accepted = await post(form, button?.getAttribute("formaction") ?? form.action, data);
  for (const picker of form.querySelectorAll('[type="file"]')) picker.value = "";
  if (accepted) {
    form.dispatchEvent(new Event("sent"));
    if (form === ask && words.value.startsWith(sent)) setWords(words.value.slice(sent.length).trimStart());
    if (form.matches("[data-clears]")) form.reset();
    if (form.dataset.givesBack) giveBack(form.dataset.givesBack);
    location.hash = "#chat";
    await refresh();
    if (!form.closest(".talk") && form.isConnected) ask.scrollIntoView({ block: "nearest" });
    if (form.dataset.draft && !form.isConnected) drop(form);
  }
  form.ariaBusy = null;
}

document.addEventListener(
  "submit",
  (event) => {
    const form = event.target;
    if (!form.matches("[data-send]")) return;
    event.preventDefault();
    if (!form.ariaBusy) send(form, event.submitter);
  },
  true,
);

document.addEventListener("input", ({ target }) => {
  if (!target.closest(".control")) return;
  takeFrom(target);
  show(target.form);
  // Half-typed text is often no value at all, so it waits until the field is left.
  if (target.form.dataset.preview && !target.matches('textarea, [type="text"], :invalid')) preview(target.form);
});

document.addEventListener("change", ({ target }) => {
  if (target.closest(".control") && target.form.dataset.preview) preview(target.form);
});

// Enter tries a value. Only the button saves, since a version costs a task.
document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.key !== "Enter" || event.isComposing || !target.matches(".control:not(.lines) :is(input, select, textarea)")) return;
  event.preventDefault();
  if (target.form.dataset.preview) preview(target.form);
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.matches("[data-try]")) preview(button.form);
  if (button?.matches('[data-send] [type="reset"]')) {
    button.form.reset();
    show(button.form);
    endPreview();
  }
  if (button?.matches("[data-words]")) giveBack(button.dataset.words);
  if (button?.matches("[data-suggest]")) {
    const typed = words.value.trim();
    giveBack(button.textContent);
    if (!typed) ask.requestSubmit();
  }
});

const isCurrent = !ask.action.endsWith("?branch");
for (const form of document.querySelectorAll("form[data-send]")) {
  show(form);
  // Values that this version has are a draft no longer.
  if (form.dataset.draft && isCurrent) keep(form);
}
