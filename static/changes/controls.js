// A control is one named field, which holds the value, and perhaps a slider or a colour picker that sets it,
// or a table or a grid.

import { Grid } from "./editors/grid.js";
import { Table } from "./editors/table.js";

const EDITORS = { grid: Grid, table: Table };
const editors = new WeakMap();
const painter = document.createElement("canvas").getContext("2d");

/** Any CSS colour as #rrggbb and an opacity. A canvas reads it back as one of two spellings. */
function readColour(text) {
  painter.fillStyle = text;
  if (painter.fillStyle.startsWith("#")) return { hex: painter.fillStyle, alpha: 1 };
  const [red, green, blue, alpha] = painter.fillStyle.match(/[\d.]+/g).map(Number);
  return { hex: `#${[red, green, blue].map((part) => part.toString(16).padStart(2, "0")).join("")}`, alpha };
}

/** A picker has no opacity, so the old colour's is kept. */
function pickedColour(hex, old) {
  const { alpha } = readColour(old);
  const parts = hex.match(/\w\w/g).map((part) => parseInt(part, 16));
  return alpha === 1 ? hex : `rgba(${parts.join(", ")}, ${alpha})`;
}

function isChanged(field) {
  return field.options ? !field.selectedOptions[0].defaultSelected : field.value !== field.defaultValue;
}

/** Copy a slider's or a picker's value into its field. */
export function takeFrom(input) {
  const field = input.closest(".control").querySelector("[data-value]");
  if (input.type === "range") field.value = input.value;
  if (input.type === "color") field.value = pickedColour(input.value, field.value);
}

/** Make the sliders, pickers, editors and buttons of a form agree with its fields. */
export function show(form) {
  const fields = [...form.querySelectorAll("[data-value]")];
  for (const field of fields) {
    const control = field.closest(".control");
    const helper = control.querySelector('[type="range"], [type="color"]');
    if (helper) helper.value = helper.type === "color" ? readColour(field.value).hex : field.value;
    const root = control.querySelector("[data-editor]");
    if (root && !editors.has(root)) editors.set(root, new EDITORS[root.dataset.editor](root));
    editors.get(root)?.follow();
    control.classList.toggle("changed", isChanged(field));
    if (isChanged(field)) control.closest("details")?.setAttribute("open", "");
  }
  const part = form.querySelector("[data-needs-change]");
  part?.toggleAttribute(part.matches("button") ? "disabled" : "hidden", !fields.some(isChanged));
}

export function changedValues(form) {
  return [...form.querySelectorAll("[data-value]")].filter(isChanged).map((field) => [field.name, field.value]);
}

/** A form's data without the values that were left alone. */
export function formData(form) {
  const data = new FormData(form);
  for (const field of form.querySelectorAll("[data-value]")) data.delete(field.name);
  if (form.enctype === "multipart/form-data") return data;
  // Unlike a multipart body, this leaves the line ends in a value as they are.
  return new URLSearchParams([...data, ...changedValues(form)]);
}
