// A page with data-refresh="MS" is fetched again that often, until the server leaves that out.
// Only the parts of <main> that changed are replaced, and none while it is being pressed or read.
const main = document.querySelector("main");
const partsOf = (root) => [...root.children].filter((part) => !part.matches("link, script"));
// Every answer has other CSRF tokens.
const shapeOf = (part) => part.outerHTML.replaceAll(/name="csrfmiddlewaretoken" value="\w+"/g, "");
const shapes = new WeakMap(partsOf(main).map((part) => [part, shapeOf(part)]));
const label = (control) => control.textContent || control.id;

function isInUse(part) {
  const selection = getSelection();
  return part.querySelector(":is(a, button):active, [aria-busy], dialog[open]") || (!selection.isCollapsed && part.contains(selection.anchorNode));
}

/** Keeps what is unfolded, and the keyboard's place. */
function redraw(fresh) {
  const old = partsOf(main);
  const parts = partsOf(fresh).map((part) => {
    shapes.set(part, shapeOf(part));
    const at = old.findIndex((each) => shapes.get(each) === shapes.get(part));
    return at < 0 ? part : old.splice(at, 1)[0];
  });
  if (old.some(isInUse)) return;
  const unfolded = [...main.querySelectorAll("details[open] > summary")].map(label);
  for (const summary of fresh.querySelectorAll("summary")) summary.parentElement.open ||= unfolded.includes(label(summary));
  const focused = document.activeElement;
  for (const part of old) part.remove();
  parts.forEach((part, at) => main.contains(part) || main.insertBefore(part, partsOf(main)[at] ?? null));
  if (!focused.isConnected) [...main.querySelectorAll(focused.tagName)].find((each) => label(each) === label(focused))?.focus({ preventScroll: true });
}

async function refresh() {
  const response = document.hidden ? null : await fetch(location.href).catch(() => null);
  // Signed out, or no longer an admin.
  if (response?.redirected || response?.status === 403) return location.reload();
  const html = response?.ok && (await response.text().catch(() => null));
  if (html) redraw(new DOMParser().parseFromString(html, "text/html").querySelector("main"));
  refreshLater();
}

function refreshLater() {
  const every = main.querySelector("[data-refresh]")?.dataset.refresh;
  if (every) setTimeout(refresh, Number(every));
}

refreshLater();
