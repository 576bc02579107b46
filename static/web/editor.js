// Editing files by hand: line numbers, a mark on changed files, and no work lost by leaving.

const form = document.querySelector("[data-editor]");
const areas = [...form.querySelectorAll("textarea")];
const isChanged = (area) => area.value !== area.defaultValue;
let saving = false;

for (const area of areas) {
  const numbers = area.previousElementSibling;
  const tab = form.querySelector(`[aria-controls="${area.parentElement.id}"]`);
  const refresh = () => {
    // Two more, so that the numbers can scroll as far as the text does under its scroll bar.
    numbers.textContent = `${area.value.split("\n").map((_, index) => index + 1).join("\n")}\n\n\n`;
    tab.toggleAttribute("data-changed", isChanged(area));
  };
  area.addEventListener("input", refresh);
  area.addEventListener("scroll", () => (numbers.scrollTop = area.scrollTop));
  refresh();
}

form.addEventListener("keydown", (event) => {
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    form.requestSubmit();
  }
});
form.addEventListener("submit", () => (saving = true));
addEventListener("beforeunload", (event) => {
  if (!saving && areas.some(isChanged)) event.preventDefault();
});
