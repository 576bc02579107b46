// Keeps a running batch's page current. The server renders it all, so a dropped request loses nothing.

const EVERY_MS = 1500;
const holder = document.querySelector("[data-progress]");
const status = () => holder.firstElementChild.dataset.batchStatus;
const drawnAs = status();

async function refresh() {
  const response = document.hidden ? null : await fetch(holder.dataset.progress + location.search).catch(() => null);
  // A redirect is to the sign-in page. And when the status changes, the buttons above it change too.
  if (response?.redirected) return location.reload();
  const html = response?.ok && (await response.text().catch(() => null));
  if (html) show(html);
  if (status() === drawnAs) setTimeout(refresh, EVERY_MS);
  else location.reload();
}

/** Replace the report, keeping the keyboard's place. */
function show(html) {
  const focused = holder.contains(document.activeElement) && document.activeElement.getAttribute("href");
  holder.innerHTML = html;
  if (focused) holder.querySelector(`[href="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

if (["running", "stopping"].includes(drawnAs)) setTimeout(refresh, EVERY_MS);
