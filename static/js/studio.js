// Behaviour that any page can ask for with a data attribute.

const root = document.documentElement;

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  // A cookie, so that the server draws the next page in this theme and nothing flashes.
  document.cookie = `theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
}

async function copy(button) {
  const { copied, copyByHand } = document.body.dataset;
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
  } catch {
    // Browsers keep the clipboard from pages served over plain HTTP.
    prompt(copyByHand, button.dataset.copy);
    return;
  }
  if (button.textContent === copied) return;
  const label = [...button.childNodes];
  button.replaceChildren(copied);
  setTimeout(() => button.replaceChildren(...label), 1500);
}

function keepOnScreen(items) {
  items.style.translate = "";
  const { left } = items.getBoundingClientRect();
  if (left < 8) items.style.translate = `${8 - left}px`;
}

const openMenus = () => document.querySelectorAll("details.menu[open]");

document.addEventListener("click", ({ target }) => {
  for (const menu of openMenus()) {
    if (!menu.contains(target) || target.closest("[data-open], a")) menu.open = false;
  }
  const button = target.closest("button");
  if (!button) return;
  if ("switchTheme" in button.dataset) switchTheme();
  if ("copy" in button.dataset) copy(button);
  if ("open" in button.dataset) document.getElementById(button.dataset.open).showModal();
  if ("close" in button.dataset) {
    button.form?.reset();
    button.closest("dialog").close();
  }
});

document.addEventListener(
  "toggle",
  ({ target }) => {
    if (target.matches("details.menu[open]")) keepOnScreen(target.querySelector(".menu-items"));
  },
  true,
);

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    for (const menu of openMenus()) {
      menu.open = false;
      menu.querySelector("summary").focus();
    }
  }
  // While Chinese is being composed, Enter picks a word.
  const plainEnter = event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229;
  if (plainEnter && event.target.matches("[data-enter-submits]")) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-autosubmit]")) target.form.requestSubmit();
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) {
    event.preventDefault();
    return;
  }
  form.ariaBusy = "true";
  // The page outlives a download, a stopped request and the back button.
  setTimeout(() => (form.ariaBusy = null), 3000);
});

// A dialog whose form was refused opens again, with the reason in it.
for (const notice of document.querySelectorAll("[data-for-dialog]")) {
  const dialog = document.getElementById(notice.dataset.forDialog);
  dialog?.querySelector("form").prepend(notice);
  dialog?.showModal();
}
