// Keeps the link's state and the results current while a class plays.

const EVERY_MS = 4000;
// Every answer has other CSRF tokens.
const shapeOf = (part) => part.innerHTML.replaceAll(/name="csrfmiddlewaretoken" value="\w+"/g, "");

function isInUse(part) {
  const selection = getSelection();
  return part.querySelector(":focus-visible, button:hover, [aria-busy]") || (!selection.isCollapsed && part.contains(selection.anchorNode));
}

async function refresh() {
  const response = await fetch(location.href, { redirect: "error" });
  if (!response.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-refresh]")) {
    const next = fresh.getElementById(part.id);
    if (shapeOf(next) !== shapeOf(part) && !isInUse(part)) part.replaceWith(next);
  }
}

async function keepRefreshing() {
  if (!document.hidden) await refresh().catch(() => {});
  setTimeout(keepRefreshing, EVERY_MS);
}

setTimeout(keepRefreshing, EVERY_MS);
