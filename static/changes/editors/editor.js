// What a table and a grid share. Each is a view of its control's one field, which holds the list as JSON,
// so that previews, drafts and saving treat it as any other value.

const MAX_UNDO = 50;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export class Editor {
  /** A subclass has `draw(value)`, which throws if it cannot show the value. */
  constructor(root) {
    this.root = root;
    this.layout = JSON.parse(root.dataset.layout);
    this.texts = root.dataset;
    this.field = root.parentNode.querySelector("[data-value]");
    this.source = this.field.closest("details");
    this.history = [];
    this.written = null;
    root.addEventListener("click", ({ target }) => {
      const button = target.closest("button[data-do]");
      if (button) this[button.dataset.do](button);
    });
    this.field.form.addEventListener("reset", () => {
      if (this.field.value !== this.field.defaultValue) this.remember();
      this.say("");
      // The reset comes after its event, and empties the cells too.
      setTimeout(() => {
        this.written = null;
        this.follow();
      });
    });
    // Here Enter is a new line, not a preview.
    for (const box of [this.field, this.part("paste")]) box?.addEventListener("keydown", (event) => event.stopPropagation());
  }

  part(name) {
    return this.root.querySelector(`[data-part="${name}"]`);
  }

  say(text, tone = "help") {
    Object.assign(this.part("status"), { textContent: text, className: tone });
  }

  toText(value) {
    return this.layout.is_text ? value : `[\n${value.map((item) => `  ${JSON.stringify(item)}`).join(",\n")}\n]`;
  }

  fromText(text) {
    return this.layout.is_text ? text : parsed(text);
  }

  /** The saved value is always spelt as the server did, so that it does not count as a change. */
  store(value) {
    const isSaved = JSON.stringify(value) === JSON.stringify(this.fromText(this.field.defaultValue));
    this.written = this.field.value = isSaved ? this.field.defaultValue : this.toText(value);
  }

  /** Follow the field, after a draft, a reset or typing in it. */
  follow() {
    if (this.field.value === this.written) return;
    const value = this.fromText(this.field.value);
    this.written = this.field.value;
    try {
      this.draw(value);
      this.root.inert = false;
      if (document.activeElement !== this.field) this.store(value);
    } catch {
      // Only the text can show what was typed there.
      this.root.inert = this.source.open = true;
    }
  }

  /** Call it before a change that Undo should take back. */
  remember() {
    if (this.history.at(-1) !== this.field.value) this.history = [...this.history.slice(-MAX_UNDO), this.field.value];
    this.part("undo").disabled = false;
  }

  undo() {
    while (this.history.at(-1) === this.field.value) this.history.pop();
    this.field.value = this.history.pop() ?? this.field.value;
    this.part("undo").disabled = !this.history.length;
    this.say("");
    this.announce();
  }

  /** Have the page keep the draft and preview it. */
  announce() {
    for (const type of ["input", "change"]) this.field.dispatchEvent(new Event(type, { bubbles: true }));
  }
}
