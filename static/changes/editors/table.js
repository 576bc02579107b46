// A list of records, or of words, as a table that takes a paste from a spreadsheet.

import { request } from "../requests.js";
import { cellBox, newCells, toCells, toRecord } from "./cells.js";
import { Editor, element } from "./editor.js";

const ROWS_AT_A_TIME = 100;
const isBlank = (cells) => cells.every((text) => !text.trim());
const sizeOf = (value) => (typeof value === "object" ? Object.values(value ?? {}).reduce((sum, part) => sum + sizeOf(part), 0) : Number(value !== ""));

export class Table extends Editor {
  constructor(root) {
    super(root);
    this.columns = this.layout.columns;
    this.shown = ROWS_AT_A_TIME;
    // Rows that were added and not typed in are no part of the list.
    this.untouched = new WeakSet();
    this.body = this.part("rows");
    this.body.addEventListener("focusin", () => (this.isFresh = true));
    this.body.addEventListener("input", ({ target }) => this.typed(target));
    this.body.addEventListener("paste", (event) => this.pasteInCell(event));
    this.body.addEventListener("keydown", (event) => this.pressed(event));
  }

  draw(list) {
    this.rows = list.map((record) => toCells(this.columns, record));
    // An empty item that the list came with may hold a place.
    this.placeholders = new WeakSet(this.rows.filter(isBlank));
    if (list.some((record, row) => sizeOf(record) > sizeOf(toRecord(this.columns, this.rows[row])))) throw new Error("The list has parts that no column shows.");
    this.drawRows();
  }

  drawRows() {
    const { on, off, cell, remove, valueTitle } = this.texts;
    const rows = this.rows.slice(0, this.shown).map((cells, row) => {
      const label = (column) => cell.replace("{row}", row + 1).replace("{column}", () => column.title || valueTitle);
      const boxes = this.columns.map((column, at) => element("td", {}, cellBox(column, cells, at, { label: label(column), on, off })));
      const button = element("button", { type: "button", className: "button ghost small icon-only", ariaLabel: remove.replace("{row}", row + 1) }, "×");
      button.dataset.do = "removeRow";
      return element("tr", {}, element("th", { scope: "row" }, row + 1), ...boxes, element("td", {}, button));
    });
    this.body.replaceChildren(...rows);
    this.part("more").hidden = this.rows.length <= this.shown;
  }

  write() {
    const filled = this.rows.filter((cells) => !this.untouched.has(cells) && (!isBlank(cells) || this.placeholders.has(cells)));
    this.store(filled.map((cells) => toRecord(this.columns, cells)));
  }

  change(act) {
    this.remember();
    act();
    this.drawRows();
    this.write();
    this.announce();
  }

  placeOf(box) {
    return [box.closest("tr").sectionRowIndex, box.closest("td").cellIndex - 1];
  }

  focusOn(row, column) {
    this.body.rows[row]?.cells[column + 1].firstChild.focus();
  }

  typed(box) {
    if (this.isFresh) this.remember();
    this.isFresh = false;
    this.untouched.delete(this.rows[this.placeOf(box)[0]]);
    this.write();
  }

  /** As in a spreadsheet, Enter goes down. With Shift, or in a cell that is a list, it is a new line. */
  pressed(event) {
    if (event.key !== "Enter" || event.isComposing || event.keyCode === 229 || !event.target.matches("textarea")) return;
    if (event.shiftKey || event.target.matches(".lines")) return event.stopPropagation();
    event.preventDefault();
    this.announce();
    const [row, column] = this.placeOf(event.target);
    if (row + 1 === this.rows.length) this.addRow();
    else this.focusOn(row + 1, column);
  }

  addRow() {
    const cells = newCells(this.columns);
    this.untouched.add(cells);
    this.rows.push(cells);
    this.shown = Math.max(this.shown, this.rows.length);
    this.drawRows();
    this.focusOn(this.rows.length - 1, 0);
  }

  removeRow(button) {
    const [row] = this.placeOf(button);
    this.change(() => this.rows.splice(row, 1));
    this.focusOn(Math.min(row, this.rows.length - 1), this.columns.length);
  }

  showMore() {
    this.shown += ROWS_AT_A_TIME;
    this.drawRows();
  }

  pasteInCell(event) {
    const text = event.clipboardData.getData("text/plain");
    const box = event.target.closest("textarea, select");
    if (!box) return;
    const isOneCell = !text.includes("\t") && (!text.trim().includes("\n") || box.matches(".lines"));
    const [row, column] = this.placeOf(box);
    // The studio decides what a point or a comma in a number means.
    const isMarkedNumber = box.matches(".number") && /^[-+−]?\d+([.,]\d+)+$/.test(text.normalize("NFKC").trim());
    if (!isOneCell || isMarkedNumber) {
      event.preventDefault();
      // The tab keeps a comma from dividing the one cell.
      this.paste({ text: isOneCell ? `${text.trim()}\t` : text, row, column });
    } else if (text.endsWith("\n") && box.matches("textarea")) {
      // A spreadsheet ends even a single cell with a line break.
      event.preventDefault();
      box.setRangeText(text.trim(), box.selectionStart, box.selectionEnd, "end");
      for (const type of ["input", "change"]) box.dispatchEvent(new Event(type, { bubbles: true }));
    }
  }

  replaceAll() {
    this.pasteBox({ row: 0, replaces: true });
  }

  append() {
    this.pasteBox({ row: this.rows.length });
  }

  async pasteBox(where) {
    const box = this.part("paste");
    if (!(await this.paste({ text: box.value, column: 0, ...where }))) return;
    box.value = "";
    box.closest("details").open = false;
    this.announce();
  }

  keepHeadings() {
    const last = this.lastPaste;
    this.undo();
    this.paste({ ...last, whole: true });
  }

  say(text, tone) {
    super.say(text, tone);
    this.part("keep").hidden = true;
  }

  remember() {
    super.remember();
    this.part("keep").hidden = true;
  }

  /** Cells are written over from `row` and `column` on. Several whole rows at the very top are a new list. */
  async paste(what) {
    if (this.root.ariaBusy) return false;
    const { text, row, column, whole } = what;
    const { csrfmiddlewaretoken } = this.field.form.elements;
    const body = new URLSearchParams({ csrfmiddlewaretoken: csrfmiddlewaretoken.value, id: this.texts.id, text, column, ...(whole && { whole }) });
    this.root.ariaBusy = "true";
    const answer = await request(this.texts.url, { method: "POST", body }).then(JSON.parse, (error) => this.say(error.message, "errorlist"));
    this.root.ariaBusy = null;
    if (!answer) return false;
    const width = answer.rows[0].filter((cell) => cell !== null).length;
    const replaces = what.replaces || (!row && !column && answer.rows.length > 1 && width >= Math.min(2, this.columns.length));
    this.change(() => {
      if (replaces) this.rows = [];
      answer.rows.forEach((pasted, down) => {
        const cells = (this.rows[row + down] ??= newCells(this.columns));
        this.untouched.delete(cells);
        pasted.forEach((cell, across) => (cells[column + across] = cell ?? cells[column + across]));
      });
    });
    this.say([(replaces ? this.texts.replaced : this.texts.pasted).replace("{count}", answer.rows.length), ...answer.notes].join(" "));
    this.lastPaste = what;
    this.part("keep").hidden = !answer.hasHeadings;
    return true;
  }
}
