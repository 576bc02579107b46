// Editing files by hand: line numbers, the faulty line, new files, and a warning before unsaved work is left.

import { draftOf, restore, unsaved } from "../js/drafts.js";
import { choose, followHash, panelOf } from "./tabs.js";

const FILE_FIELD = "file:";
const form = document.querySelector("[data-editor]");
const tabs = form.querySelector('[role="tablist"]');
const areaOf = (tab) => panelOf(tab).querySelector("textarea");
let saving = false;

function refresh(tab) {
  const area = areaOf(tab);
  const changed = area.value !== area.defaultValue;
  const numbers = area.value.split("\n").map((_, index) => {
    const number = index + 1;
    return number === Number(tab.dataset.line) && !changed ? `<mark>${number}</mark>` : number;
  });
  // Two more, so that the numbers can scroll as far as the text does under its scroll bar.
  area.previousElementSibling.innerHTML = `${numbers.join("\n")}\n\n\n`;
  tab.toggleAttribute("data-changed", changed);
}

function watch(tab) {
  const area = areaOf(tab);
  area.addEventListener("input", () => refresh(tab));
  area.addEventListener("scroll", () => (area.previousElementSibling.scrollTop = area.scrollTop));
  refresh(tab);
}

/** The tab of the file with this name, which is made if there is none. */
function tabFor(name) {
  const known = [...tabs.children].find((tab) => tab.dataset.tab === name);
  if (known) return known;
  const tab = Object.assign(tabs.firstElementChild.cloneNode(), { textContent: name, ariaSelected: "false" });
  const panel = Object.assign(panelOf(tab).cloneNode(true), { id: FILE_FIELD + name });
  tab.setAttribute("aria-controls", panel.id);
  Object.assign(tab.dataset, { tab: name, line: "" });
  const area = panel.querySelector("textarea");
  Object.assign(area, { id: `id_${panel.id}`, name: panel.id, ariaLabel: name, defaultValue: "", value: "" });
  tabs.append(tab);
  tabs.parentElement.append(panel);
  watch(tab);
  return tab;
}

function goToLine(tab) {
  const area = areaOf(tab);
  const line = Number(tab.dataset.line);
  const start = area.value.split("\n", line - 1).reduce((length, text) => length + text.length + 1, 0);
  area.setSelectionRange(start, start);
  area.focus({ preventScroll: true });
  area.scrollTop = (line - 1) * parseFloat(getComputedStyle(area).lineHeight) - area.clientHeight / 3;
}

[...tabs.children].forEach(watch);
for (const field of Object.keys(draftOf(form))) tabFor(field.slice(FILE_FIELD.length));
restore(form);
[...tabs.children].forEach(refresh);
followHash();
const faulty = tabs.querySelector('[aria-selected="true"][data-line]');
if (faulty?.dataset.line) goToLine(faulty);

document.querySelector("#new-file form").addEventListener("submit", (event) => {
  event.preventDefault();
  const tab = tabFor(document.getElementById("file-name").value);
  event.target.reset();
  event.target.closest("dialog").close();
  choose(tab);
  areaOf(tab).focus();
});

form.addEventListener("keydown", (event) => {
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    form.requestSubmit();
  }
});
// The event comes before the fields are put back.
form.addEventListener("reset", () => setTimeout(() => [...tabs.children].forEach(refresh)));
form.addEventListener("submit", () => (saving = true));
addEventListener("beforeunload", (event) => {
  if (!saving && Object.keys(unsaved(form)).length) event.preventDefault();
  // The page stays if the request is stopped.
  saving = false;
});
