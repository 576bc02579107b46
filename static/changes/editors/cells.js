// A record as a row of texts, and back. A text that is no number stays a text, and the studio names it when it refuses.

import { element } from "./editor.js";

const YES = /^(true|yes|y|on|1|是|对|开|✓|√)$/;
const NO = /^(false|no|n|off|0|否|错|关|×)$/;
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/;
const plain = (text) => text.normalize("NFKC").trim().toLowerCase().replace("−", "-");

export function textOf(column, value) {
  if (value === undefined || (value === null && column.kind !== "source")) return "";
  if (column.kind === "pick") return column.choices.find(([each]) => each === value)?.[1] ?? String(value);
  if (column.kind === "lines" && Array.isArray(value)) return value.join("\n");
  return column.kind === "source" || typeof value === "object" ? JSON.stringify(value) : String(value);
}

function valueOf(column, text) {
  const typed = plain(text);
  if (column.kind === "number" && NUMBER.test(typed)) return Number(typed);
  if (column.kind === "switch" && (YES.test(typed) || NO.test(typed))) return YES.test(typed);
  if (column.kind === "lines") return text.split("\n").map((line) => line.trim()).filter(Boolean);
  if (column.kind === "source") {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  }
  const names = ([value, name]) => (column.kind === "pick" ? [name] : [value, name]);
  return column.choices.find((choice) => names(choice).map(plain).includes(typed))?.[0] ?? text;
}

function isWrong(column, text) {
  if (!text) return !column.optional && !["text", "lines"].includes(column.kind);
  if (column.kind === "choice") return !column.choices.some(([value]) => value === valueOf(column, text));
  return ["number", "switch", "pick"].includes(column.kind) && typeof valueOf(column, text) === "string";
}

export const toCells = (columns, record) => columns.map((column) => textOf(column, column.path.reduce((part, key) => part?.[key], record)));

export const newCells = (columns) => columns.map((column) => textOf(column, column.default ?? undefined));

export function toRecord(columns, cells) {
  const top = {};
  columns.forEach((column, at) => {
    // An empty place in a list stays if a later one is filled, as the answer may count on it.
    const isFollowed = columns.some((other, next) => next > at && cells[next] && typeof other.path.at(-1) === "number" && `${other.path.slice(0, -1)}` === `${column.path.slice(0, -1)}`);
    if (column.optional && !cells[at] && !isFollowed) return;
    let [part, key] = [top, "record"];
    for (const next of column.path) [part, key] = [(part[key] ??= typeof next === "number" ? [] : {}), next];
    part[key] = valueOf(column, cells[at]);
  });
  return top.record;
}

/** The box for one cell. It writes what is typed into `cells`. */
export function cellBox(column, cells, at, { label, on, off }) {
  const choices = { switch: [["true", on], ["false", off]], pick: column.choices.map(([, name]) => [name, name]), choice: column.choices }[column.kind];
  let box = element("textarea", { rows: 1, spellcheck: false });
  if (choices) {
    if (!isWrong(column, cells[at]) && cells[at]) cells[at] = textOf(column, valueOf(column, cells[at]));
    const odd = [...new Set([cells[at], ...(column.optional ? [""] : [])])].filter((text) => !choices.some(([value]) => value === text));
    box = element("select", {}, ...[...odd.map((text) => [text, text]), ...choices].map(([value, name]) => new Option(name, value)));
  }
  Object.assign(box, { value: cells[at], ariaLabel: label, className: column.kind, ariaInvalid: isWrong(column, cells[at]) });
  box.addEventListener("input", () => {
    cells[at] = box.value;
    box.ariaInvalid = isWrong(column, box.value);
  });
  return box;
}
