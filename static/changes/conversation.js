// Sends the change forms without leaving the page, so that the game keeps running beside the conversation.

import { formData, show, takeFrom } from "./controls.js";
import { endPreview, preview } from "./preview.js";

const log = document.getElementById("chat-log");
const ask = document.getElementById("ask");

function settle() {
  for (const form of document.querySelectorAll("form[data-send]")) show(form);
  // The top of a tall card matters more than its end.
  const last = log.lastElementChild;
  log.scrollTop = last.offsetHeight > log.clientHeight ? last.offsetTop - 16 : log.scrollHeight;
}

async function request(url, options) {
  const response = await fetch(url, { redirect: "error", ...options }).catch(() => null);
  if (response?.ok) return response.text();
  const explained = response?.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Error(explained ? await response.text() : log.dataset.offline);
}

async function refresh() {
  log.innerHTML = await request(log.dataset.url);
  settle();
}

function showPlanning(words) {
  const bubbles = [...document.getElementById("planning").content.cloneNode(true).children];
  bubbles[0].textContent = words;
  log.append(...bubbles);
  settle();
  return bubbles;
}

async function send(form, url) {
  const problem = form.querySelector('[role="alert"]');
  const body = formData(form);
  const pending = form === ask ? showPlanning(ask.elements.words.value) : [];
  form.ariaBusy = "true";
  problem.hidden = true;
  try {
    await request(url, { method: "POST", body });
    form.reset();
    location.hash = "#chat";
    await refresh();
    // A preview goes on while its values are being verified.
    if (!log.querySelector(".result:last-child:not(.dropped)")) endPreview();
  } catch (error) {
    for (const bubble of pending) bubble.remove();
    problem.textContent = error.message;
    problem.hidden = false;
  } finally {
    form.ariaBusy = null;
  }
}

document.addEventListener(
  "submit",
  (event) => {
    const form = event.target;
    if (!form.matches("[data-send]")) return;
    event.preventDefault();
    if (!form.ariaBusy) send(form, event.submitter?.getAttribute("formaction") ?? form.action);
  },
  true,
);

document.addEventListener("input", ({ target }) => {
  if (!target.closest(".control")) return;
  takeFrom(target);
  show(target.form);
  // Half-typed text is often no value at all, so it waits until the field is left.
  if (target.form.dataset.preview && !target.matches('textarea, [type="text"]')) preview(target.form);
});

document.addEventListener("change", ({ target }) => {
  if (target.closest(".control") && target.form.dataset.preview) preview(target.form);
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.matches("[data-try]")) preview(button.form);
  if (button?.matches('[data-send] [type="reset"]')) {
    button.form.reset();
    show(button.form);
    endPreview();
  }
  if (button?.matches("[data-suggest]")) {
    ask.elements.words.value = button.textContent;
    ask.requestSubmit();
  }
});

log.addEventListener("job:ended", ({ detail }) => {
  if (detail.status === "succeeded") {
    // The new version is the head, which is what the page shows when no version is named.
    history.replaceState(null, "", `${location.pathname}#chat`);
    location.reload();
  } else {
    endPreview();
    refresh();
  }
});

settle();
