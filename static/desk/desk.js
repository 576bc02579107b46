// The desk's keys. J and K move through a list; any other key presses the control that names it.
import "../js/refresh.js";

function moveFocus(by) {
  const rows = [...document.querySelectorAll("[data-row]")];
  rows[Math.max(0, rows.indexOf(document.activeElement) + by)]?.focus();
}

document.addEventListener("keydown", (event) => {
  const busy = event.target.closest("input, select, textarea") || document.querySelector("dialog[open]");
  if (busy || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toUpperCase();
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (control) {
    // Or the letter would be typed into the dialog that it opens.
    event.preventDefault();
    control.click();
  } else if (key === "J" || key === "K") {
    moveFocus(key === "J" ? 1 : -1);
  }
});

// On a phone the tabs scroll sideways.
const tab = document.querySelector(".tabs [aria-current]");
if (tab) tab.parentElement.scrollLeft = tab.offsetLeft - tab.offsetWidth;
