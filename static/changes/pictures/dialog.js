// Takes pictures that are chosen, pasted or dropped through the cropper, to a plan or to the next message.

import { refresh } from "../log.js";
import { post } from "../requests.js";
import { Card } from "./card.js";

const MOST_AT_ONCE = 20;
const dialog = document.getElementById("cropper");
const form = dialog.querySelector("form");
const problem = form.querySelector('[role="alert"]');
const ask = document.getElementById("ask");
const attachments = ask.querySelector(".attachments");
let cards = [];

// A dialog in a hidden tab would not be shown.
document.body.append(dialog);

/** The key that a file is named for, or with words typed the message, or else the next picture that is free. */
function suggestUses(key, inChat) {
  const free = (card) => [...card.part("use").options].filter((option) => "picture" in option.dataset && !cards.some((each) => each.use.value === option.value));
  const choose = (card, option) => option && (option.selected = true);
  for (const card of cards) {
    const wanted = key || card.file.name.replace(/\.\w+$/, "");
    choose(card, free(card).find(({ value }) => (key ? value === key : value.toLowerCase() === wanted.toLowerCase())));
  }
  for (const card of cards.filter((each) => !each.use.value)) {
    const message = inChat && card.part("attach");
    choose(card, (ask.elements.words.value.trim() && message) || free(card)[0] || message);
  }
}

function show(files, { key = "", inChat = false }) {
  if (!files.length || dialog.open) return;
  cards = files.slice(0, MOST_AT_ONCE).map((file) => new Card(file, dialog.dataset, form.elements.csrfmiddlewaretoken.value));
  form.querySelector(".crops").replaceChildren(...cards.map((card) => card.element));
  refuse(files.length > MOST_AT_ONCE ? dialog.dataset.onlyFirst : "");
  suggestUses(key, inChat);
  dialog.showModal();
  // One by one, as the studio opens them.
  let last = Promise.resolve();
  for (const card of cards) last = card.opening = last.then(() => dialog.open && card.element.isConnected && card.open());
}

function refuse(text) {
  Object.assign(problem, { textContent: text, hidden: !text });
}

function attach(card) {
  const chip = document.getElementById("attached-picture").content.firstElementChild.cloneNode(true);
  chip.querySelector("input").value = chip.querySelector("img").src = card.result().toDataURL();
  chip.querySelector("button").addEventListener("click", () => chip.remove());
  attachments.append(chip);
}

async function plan(replacing) {
  const data = new FormData(form);
  for (const card of replacing) {
    data.append("key", card.use.value);
    data.append("picture", await new Promise((resolve) => card.result().toBlob(resolve)), card.file.name);
  }
  return post(form, form.action, data);
}

async function useCards() {
  await Promise.all(cards.map((card) => card.opening));
  if (!dialog.open) return;
  const usable = cards.filter((card) => card.isUsable);
  const [replacing, attached] = ["picture", "attach"].map((use) => usable.filter((card) => use in card.use.dataset));
  const twice = replacing.map((card) => card.use.value).find((key, at, keys) => keys.indexOf(key) < at);
  if (replacing.length + attached.length < usable.length) return refuse(dialog.dataset.unused);
  if (twice) return refuse(dialog.dataset.twice.replace("{name}", () => twice));
  if (attached.length + attachments.childElementCount > dialog.dataset.mostAttached) return refuse(dialog.dataset.tooMany);
  if (replacing.length && !(await plan(replacing))) return;
  attached.forEach(attach);
  dialog.close();
  if (!usable.length) return;
  location.hash = "#chat";
  await refresh();
  if (attached.length) ask.elements.words.focus();
  else ask.scrollIntoView({ block: "nearest" });
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  await useCards().finally(() => (form.ariaBusy = null));
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-crop]")) return;
  show([...target.files], { key: target.dataset.crop, inChat: ask.contains(target) });
  target.value = "";
});

function takeFiles(event, transfer) {
  if (!transfer?.files.length) return;
  event.preventDefault();
  show([...transfer.files], { inChat: true });
}

// Office programs put a picture of copied text beside the text itself.
ask.addEventListener("paste", (event) => event.clipboardData.types.includes("text/plain") || takeFiles(event, event.clipboardData));
ask.parentElement.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
ask.parentElement.addEventListener("drop", (event) => takeFiles(event, event.dataTransfer));
ask.addEventListener("sent", () => attachments.replaceChildren());

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-redraw]");
  if (!button) return;
  const redraw = button.parentElement.querySelector(".redraw");
  button.ariaExpanded = String(!redraw.toggleAttribute("hidden"));
  redraw.elements.words.focus();
});
