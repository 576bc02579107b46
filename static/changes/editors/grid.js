// A level made of rows of characters, or a list of such levels, as a grid to paint.

import { cellBox, toCells, toRecord } from "./cells.js";
import { Editor, element } from "./editor.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const HUES = [45, 210, 140, 0, 280, 180, 25, 320, 90, 245];
const charactersOf = (text) => text.match(/.\uFE0F?/gu) ?? [];

/** A level's cells, and the way back to the form in which the game holds it. */
function unpack(level) {
  if (typeof level === "string") {
    const [, before, rows, after] = level.match(/^(\n*)(.*?)((?:\n *)*)$/s);
    return { cells: rows.split("\n").map(charactersOf), pack: (cells) => before + cells.map((row) => row.join("")).join("\n") + after };
  }
  if (Array.isArray(level[0])) return { cells: level.map((row) => row.map(String)), pack: (cells) => cells.map((row) => row.map((cell) => (/\d/.test(cell) ? Number(cell) : cell))) };
  return { cells: level.map(charactersOf), pack: (cells) => cells.map((row) => row.join("")) };
}

export class Grid extends Editor {
  constructor(root) {
    super(root);
    this.board = this.part("board");
    this.brushes = this.layout.brushes;
    this.brush = this.brushes.find(({ character }) => character !== this.layout.floor) ?? this.brushes[0];
    this.level = 0;
    this.cursor = [0, 0];
    this.listen();
  }

  listen() {
    const { board } = this;
    board.addEventListener("pointerdown", (event) => {
      // Where the grid is wider than its box, a finger scrolls and a tap paints.
      if (event.button || (event.pointerType === "touch" && board.matches(".scrolls"))) return;
      board.setPointerCapture(event.pointerId);
      this.remember();
      this.stroke = this.cellAt(event);
      this.paintTo(this.stroke);
    });
    board.addEventListener("pointermove", (event) => this.stroke && this.paintTo(this.cellAt(event)));
    board.addEventListener("lostpointercapture", () => {
      if (this.stroke) this.commit();
      this.stroke = null;
    });
    board.addEventListener("click", (event) => board.matches(".scrolls") && this.change(() => this.paint(...this.cellAt(event))));
    board.addEventListener("keydown", (event) => this.pressed(event));
    board.addEventListener("paste", (event) => {
      event.preventDefault();
      const lines = event.clipboardData.getData("text/plain").split(/\r\n?|\n/).filter((line) => line.trim());
      const cells = lines.map((line) => (line.includes("\t") ? line.split("\t").map((cell) => charactersOf(cell)[0] ?? this.layout.floor) : charactersOf(line)));
      const { max_side: most } = this.layout;
      if (cells.length > most || cells.some((row) => row.length > most)) this.say(this.texts.large, "errorlist");
      else if (cells.length) this.change(() => (this.cells = cells));
    });
    this.part("other").addEventListener("input", ({ target, isComposing }) => {
      const [character] = charactersOf(target.value);
      if (!character || isComposing) return;
      this.brush = this.brushFor(character);
      target.value = "";
      this.drawBrushes();
    });
    this.part("levels")?.addEventListener("input", ({ target }) => {
      this.open(target.selectedIndex);
      this.aimPreview()?.dispatchEvent(new Event("change"));
    });
    this.part("fields").addEventListener("input", () => {
      if (this.isFresh) this.remember();
      this.isFresh = false;
      this.write();
    });
    this.part("fields").addEventListener("focusin", () => (this.isFresh = true));
  }

  draw(value) {
    this.levels = this.layout.is_list ? [...value] : [value];
    this.open(Math.min(this.level, this.levels.length - 1));
  }

  open(level) {
    const { key, columns } = this.layout;
    const record = this.levels[level];
    Object.assign(this, { level, fields: toCells(columns, record) }, unpack(key === null ? record : record[key]));
    this.part("levels")?.replaceChildren(...this.levels.map((_, at) => new Option(this.texts.named.replace("{number}", at + 1), at, at === level, at === level)));
    if (this.layout.is_list) this.part("remove").disabled = this.levels.length < 2;
    const boxes = columns.map((column, at) => element("label", {}, column.title, cellBox(column, this.fields, at, { ...this.texts, label: column.title })));
    this.part("fields").replaceChildren(...boxes);
    this.drawBoard();
  }

  get width() {
    return Math.max(1, ...this.cells.map((row) => row.length));
  }

  brushFor(character) {
    if (!this.brushes.some((brush) => brush.character === character)) this.brushes.push({ character, name: "" });
    return this.brushes.find((brush) => brush.character === character);
  }

  dress(tile, character = " ") {
    const isPlain = [" ", this.layout.floor].includes(character);
    Object.assign(tile, { textContent: character, className: isPlain ? "tile floor" : character === "#" ? "tile wall" : "tile" });
    if (!isPlain) tile.style.setProperty("--hue", HUES[this.brushes.indexOf(this.brushFor(character)) % HUES.length]);
    return tile;
  }

  drawBoard() {
    const { board, width } = this;
    board.style.setProperty("--columns", width);
    board.replaceChildren(...this.cells.flatMap((row) => Array.from({ length: width }, (_, x) => this.dress(element("span"), row[x]))));
    this.part("size").textContent = `${width} × ${this.cells.length}`;
    board.classList.toggle("scrolls", Math.max(width, this.cells.length) > 16);
    this.moveCursor(...this.cursor);
    this.drawBrushes();
  }

  drawBrushes() {
    const buttons = this.brushes.map((brush, at) => {
      const name = brush.name || (brush.character === " " ? this.texts.space : "");
      const button = element("button", { type: "button", className: "chip", value: at, ariaPressed: brush === this.brush }, this.dress(element("span"), brush.character), name);
      button.dataset.do = "takeBrush";
      return button;
    });
    this.part("brushes").replaceChildren(...buttons);
  }

  takeBrush(button) {
    this.brush = this.brushes[button.value];
    for (const each of this.part("brushes").children) each.ariaPressed = each === button;
  }

  tile(x, y) {
    return this.board.children[y * this.width + x];
  }

  cellAt({ clientX, clientY }) {
    const { left, top, width, height } = this.board.getBoundingClientRect();
    return [Math.floor(((clientX - left) / width) * this.width), Math.floor(((clientY - top) / height) * this.cells.length)];
  }

  set(x, y, character) {
    while (this.cells[y].length < x) this.cells[y].push(" ");
    this.cells[y][x] = character;
    this.dress(this.tile(x, y), character);
  }

  paint(x, y, { character, is_single: isSingle } = this.brush) {
    if (!this.cells[y] || x < 0 || x >= this.width) return;
    if (isSingle) this.cells.forEach((row, down) => row.forEach((cell, across) => cell === character && this.set(across, down, this.layout.floor)));
    this.set(x, y, character);
    this.moveCursor(x, y);
  }

  /** A quick stroke skips cells between two events. */
  paintTo([x, y]) {
    const [fromX, fromY] = this.stroke;
    const steps = this.brush.is_single ? 1 : Math.max(1, Math.abs(x - fromX), Math.abs(y - fromY));
    for (let step = 1; step <= steps; step++) this.paint(Math.round(fromX + ((x - fromX) * step) / steps), Math.round(fromY + ((y - fromY) * step) / steps));
    this.stroke = [x, y];
  }

  moveCursor(x, y) {
    this.cursor = [Math.max(0, Math.min(x, this.width - 1)), Math.max(0, Math.min(y, this.cells.length - 1))];
    this.board.querySelector("[data-cursor]")?.removeAttribute("data-cursor");
    this.tile(...this.cursor)?.setAttribute("data-cursor", "");
  }

  pressed(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [x, y] = this.cursor;
    const brush = [" ", "Enter"].includes(event.key) ? this.brush : this.brushes.find(({ character }) => character === event.key);
    if (STEPS[event.key]) this.moveCursor(x + STEPS[event.key][0], y + STEPS[event.key][1]);
    else if (brush) this.change(() => this.paint(x, y, brush));
    else return;
    event.preventDefault();
    const tile = this.tile(...this.cursor);
    tile.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.part("spoken").textContent = `${this.cursor[0] + 1}, ${this.cursor[1] + 1}: ${this.brushFor(tile.textContent).name || tile.textContent}`;
  }

  write() {
    const { key, columns, is_list: isList } = this.layout;
    const [rows, old] = [this.pack(this.cells), this.levels[this.level]];
    if (key === null) this.levels[this.level] = rows;
    else {
      const record = { ...toRecord(columns, this.fields), [key]: rows };
      const isEmptied = (name) => !(name in record) && columns.some(({ path }) => path[0] === name);
      this.levels[this.level] = Object.fromEntries(Object.entries({ ...old, ...record }).filter(([name]) => !isEmptied(name)));
    }
    this.store(isList ? this.levels : this.levels[0]);
  }

  /** Have the running game open the level that is being painted, if these are its levels. Returns the page's list of them. */
  aimPreview() {
    const jump = document.querySelector("[data-level-jump]");
    const count = this.layout.is_list && this.fromText(this.field.defaultValue).length;
    if (jump?.length !== count + 1) return null;
    jump.selectedIndex = Math.min(this.level + 1, count);
    return jump;
  }

  commit() {
    this.write();
    this.aimPreview();
    this.announce();
  }

  change(act) {
    this.remember();
    this.say("");
    act();
    this.drawBoard();
    this.commit();
  }

  resize(button) {
    const [across, down] = button.value.split(",").map(Number);
    const [width, height] = [this.width + across, this.cells.length + down];
    if (Math.max(width, height) > this.layout.max_side) return this.say(this.texts.large, "errorlist");
    if (Math.min(width, height) < 1) return;
    const rowAt = (y) => Array.from({ length: width }, (_, x) => this.cells[y]?.[x] ?? this.layout.floor);
    this.change(() => (this.cells = Array.from({ length: height }, (_, y) => rowAt(y))));
  }

  copyLevel() {
    this.change(() => {
      this.levels.splice(this.level + 1, 0, structuredClone(this.levels[this.level]));
      this.open(this.level + 1);
    });
  }

  removeLevel() {
    this.change(() => {
      this.levels.splice(this.level, 1);
      this.open(Math.max(0, this.level - 1));
    });
  }
}
