// What is typed in a <form data-draft="name"> is kept in this browser, for its user alone, until the studio takes it.
//
// A draft is stored twice: for this tab, so that two tabs keep their own, and for the browser, so that it outlives the tab.
// It ends when its form is reset, when `drop` is called, or when the view answers with `studio.web.drafts.taken`.
// A form that the server drew again with refused values says `data-unsaved`: there, the defaults are a draft too.
import { stored } from "./storage.js";

const PREFIX = "draft:";
const KEEP_MS = 14 * 24 * 3600 * 1000;
const NEVER_KEPT = ["hidden", "password", "file", "submit", "button", "reset"];
const { draftOwner } = document.body.dataset;

const keyOf = (form) => `${PREFIX}${draftOwner}:${form.dataset.draft}`;
const isTicked = (field) => ["radio", "checkbox"].includes(field.type);
const nameOf = (field) => (isTicked(field) ? `${field.name}=${field.value}` : field.name);
const valueOf = (field) => (isTicked(field) ? field.checked : field.value);

function fieldsOf(form) {
  return [...form.elements].filter((field) => field.name && "value" in field && !NEVER_KEPT.includes(field.type));
}

function defaultOf(field) {
  if (isTicked(field)) return field.defaultChecked;
  if (!field.options) return field.defaultValue;
  return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value;
}

/** Calls `use` with this tab's store and then the browser's. */
const inStores = (use) => ["sessionStorage", "localStorage"].map((name) => stored(use, name));

function read(form) {
  return inStores((store) => JSON.parse(store.getItem(keyOf(form)))).find(Boolean);
}

/** The stored values of a form, by field name. */
export function draftOf(form) {
  return read(form)?.values ?? {};
}

/** The values of a form that the studio does not have, by field name. */
export function unsaved(form) {
  const fields = fieldsOf(form).filter((field) => "unsaved" in form.dataset || valueOf(field) !== defaultOf(field));
  return Object.fromEntries(fields.map((field) => [nameOf(field), valueOf(field)]));
}

/** Store a form's draft now. Typing does this by itself; a script that sets a value calls it. */
export function keep(form) {
  const values = unsaved(form);
  if (!Object.keys(values).length) return drop(form);
  const draft = JSON.stringify({ stamp: crypto.getRandomValues(new Uint32Array(2)).join("-"), at: Date.now(), values });
  inStores((store) => {
    // If the store is full, no draft is better than an older one.
    store.removeItem(keyOf(form));
    store.setItem(keyOf(form), draft);
  });
}

/** Forget a form's draft, but not a newer one of another tab's. */
export function drop(form) {
  const stamp = read(form)?.stamp;
  inStores((store) => JSON.parse(store.getItem(keyOf(form))).stamp === stamp && store.removeItem(keyOf(form)));
  form.querySelector("[data-draft-notice]")?.toggleAttribute("hidden", true);
}

/** Put a form's draft into its fields. Done for the page at its start; call it for a form that is added later. */
export function restore(form) {
  const values = draftOf(form);
  const behind = fieldsOf(form).filter((field) => nameOf(field) in values && values[nameOf(field)] !== valueOf(field));
  for (const field of behind) {
    const value = values[nameOf(field)];
    if (field.disabled || (field.options && ![...field.options].some((option) => option.value === value))) continue;
    field[isTicked(field) ? "checked" : "value"] = value;
  }
  if (behind.length) form.querySelector("[data-draft-notice]")?.removeAttribute("hidden");
}

function sweep() {
  const taken = document.cookie.match(/\btaken_drafts=([^;]*)/)?.[1].split(".") ?? [];
  inStores((store) => {
    for (const key of Object.keys(store).filter((name) => name.startsWith(PREFIX))) {
      const { stamp, at } = JSON.parse(store.getItem(key));
      if (taken.includes(stamp) || Date.now() - at > KEEP_MS) store.removeItem(key);
    }
  });
}

/** Tell the view which draft it gets, so that it can say that this one was taken. */
function stampForm(form) {
  keep(form);
  form.querySelector('[name="draft"]')?.remove();
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "draft", value: read(form)?.stamp ?? "" }));
}

// On the window, so that the page's own listeners have had their turn.
function listen(type, act) {
  addEventListener(type, (event) => {
    const form = event.target.form ?? event.target;
    if (form.matches?.("form[data-draft]") && !event.defaultPrevented) act(form);
  });
}

sweep();
if (draftOwner) {
  document.querySelectorAll("form[data-draft]").forEach(restore);
  listen("input", keep);
  listen("change", keep);
  listen("reset", drop);
  listen("submit", stampForm);
}
