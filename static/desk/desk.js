// The desk's keys. J and K move through a list; any other key presses the control that names it.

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
function showCurrentTab() {
  const tab = document.querySelector(".tabs [aria-current]");
  if (tab) tab.parentElement.scrollLeft = tab.offsetLeft - tab.offsetWidth;
}

showCurrentTab();

// A page with [data-refresh] is drawn again until the server leaves that out.
const REFRESH_MS = 1500;
const main = document.querySelector("main");
let drawn = "";

async function refresh() {
  const busy = document.hidden || !getSelection().isCollapsed || document.querySelector("dialog[open]");
  const response = busy ? null : await fetch(location.href).catch(() => null);
  // Signed out, or no longer an admin.
  if (response?.redirected || response?.status === 403) return location.reload();
  const html = response?.ok && (await response.text().catch(() => null));
  if (html) redraw(new DOMParser().parseFromString(html, "text/html").querySelector("main"));
  if (main.querySelector("[data-refresh]")) setTimeout(refresh, REFRESH_MS);
}

/** Keeps what is unfolded, and the keyboard's place. */
function redraw(fresh) {
  if (fresh.textContent === drawn) return;
  drawn = fresh.textContent;
  const folds = (root) => [...root.querySelectorAll("details")];
  const label = (fold) => fold.querySelector("summary").textContent;
  const unfolded = new Set(folds(main).filter((fold) => fold.open).map(label));
  for (const fold of folds(fresh)) fold.open ||= unfolded.has(label(fold));
  const controls = () => [...main.querySelectorAll("a, button, summary")];
  const focused = controls().find((control) => control === document.activeElement)?.textContent;
  // The stylesheet stays, or the page would flash without it.
  const parts = (root) => [...root.children].filter((part) => !part.matches("link, script"));
  for (const part of parts(main)) part.remove();
  main.append(...parts(fresh));
  controls()
    .find((control) => control.textContent === focused)
    ?.focus({ preventScroll: true });
  showCurrentTab();
}

if (main.querySelector("[data-refresh]")) setTimeout(refresh, REFRESH_MS);
