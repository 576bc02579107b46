// Keeps the conversation current, and moves the page on to a new version without cutting off someone who is typing.

import { restore } from "../js/drafts.js";
import { show } from "./controls.js";
import { endPreview, previewedForm } from "./preview.js";
import { request } from "./requests.js";

const QUIET_MS = 1200;
const log = document.getElementById("chat-log");
const head = () => log.querySelector("[data-head]").dataset;
const firstHead = head().head;
let lastTyped = -QUIET_MS;
let composing = false;
let poll;
let pollMs = 100;
let latest = 0;

function scrollToEnd() {
  // The top of a tall card matters more than its end.
  const last = log.lastElementChild;
  log.scrollTop = last.offsetHeight > log.clientHeight ? last.offsetTop - 16 : log.scrollHeight;
}

/** Cards that are still wanted stay as they are, with their typed values, their focus and their sockets. */
function merge(html) {
  const keyOf = (card) => card.dataset.key ?? card.outerHTML;
  const old = [...log.children];
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html }).content;
  const cards = [...fresh.children].map((card) => {
    const at = old.findIndex((each) => keyOf(each) === keyOf(card));
    return at < 0 ? card : old.splice(at, 1)[0];
  });
  const last = log.lastElementChild;
  for (const card of old) card.remove();
  cards.forEach((card, at) => {
    if (log.children[at] === card) return;
    log.insertBefore(card, log.children[at] ?? null);
    if (!card.matches("form[data-draft]")) return;
    restore(card);
    show(card);
  });
  if (!last.dataset.key || last !== log.lastElementChild) scrollToEnd();
}

function askAgainSoon() {
  clearTimeout(poll);
  poll = setTimeout(refresh, pollMs);
  pollMs = Math.min(pollMs * 1.5, 1000);
}

/** A page that was opened on an older version stays there until a change to that version is made. */
function isBehind() {
  const { shown } = log.dataset;
  return head().head !== firstHead && (shown === firstHead || shown === head().headBase);
}

function goToCurrentVersion() {
  if (composing || performance.now() - lastTyped < QUIET_MS || document.querySelector('form[aria-busy="true"], dialog[open], .attached')) {
    setTimeout(goToCurrentVersion, 200);
    return;
  }
  // With no version named, the page shows the current one. Drafts come back by themselves.
  history.replaceState({ focus: document.activeElement.id }, "", location.pathname + location.hash);
  location.reload();
}

export async function refresh() {
  const mine = ++latest;
  const html = await request(log.dataset.url).catch(() => null);
  if (mine !== latest) return;
  if (html === null) return askAgainSoon();
  merge(html);
  if (log.querySelector("[data-planning]")) askAgainSoon();
  else pollMs = 100;
  if (isBehind()) goToCurrentVersion();
  // A plan's preview goes on while its values are being verified.
  else if (previewedForm()?.isConnected === false && !log.querySelector("[data-socket]")) endPreview();
}

log.addEventListener("job:ended", refresh);
document.addEventListener("input", () => (lastTyped = performance.now()));
document.addEventListener("compositionstart", () => (composing = true));
document.addEventListener("compositionend", () => (composing = false));

const focused = document.getElementById(history.state?.focus);
if (focused?.matches("textarea")) {
  focused.focus({ preventScroll: true });
  focused.selectionStart = focused.value.length;
}
scrollToEnd();
if (log.querySelector("[data-planning]")) askAgainSoon();
