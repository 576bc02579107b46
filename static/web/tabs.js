// Tabs that follow the URL's hash, so that a reload or a link lands on the same one.

const list = document.querySelector('[role="tablist"]');
const allTabs = () => [...list.querySelectorAll('[role="tab"]')];
export const panelOf = (tab) => document.getElementById(tab.getAttribute("aria-controls"));

function select(chosen) {
  for (const tab of allTabs()) {
    tab.ariaSelected = String(tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    panelOf(tab).hidden = tab !== chosen;
  }
  list.scrollLeft = chosen.offsetLeft - list.offsetLeft - (list.clientWidth - chosen.offsetWidth) / 2;
}

export function choose(tab) {
  select(tab);
  tab.focus();
  history.replaceState(null, "", `#${tab.dataset.tab}`);
}

export function followHash() {
  const tabs = allTabs();
  const named = tabs.find((tab) => `#${encodeURI(tab.dataset.tab)}` === location.hash);
  select(named ?? tabs.find((tab) => tab.ariaSelected === "true") ?? tabs[0]);
}

list.addEventListener("click", ({ target }) => {
  const tab = target.closest('[role="tab"]');
  if (tab) choose(tab);
});
list.addEventListener("keydown", ({ key, target }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const tabs = allTabs();
  if (step) choose(tabs.at((tabs.indexOf(target) + step) % tabs.length));
});
addEventListener("hashchange", followHash);
followHash();
