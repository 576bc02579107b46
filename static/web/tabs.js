// Tabs that follow the URL's hash, so that a reload or a link lands on the same one.

const tabs = [...document.querySelectorAll('[role="tab"]')];
const panelOf = (tab) => document.getElementById(tab.getAttribute("aria-controls"));

function select(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = String(tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    panelOf(tab).hidden = tab !== chosen;
  }
}

function choose(tab) {
  select(tab);
  tab.focus();
  history.replaceState(null, "", `#${tab.dataset.tab}`);
}

function followHash() {
  const named = tabs.find((tab) => `#${encodeURI(tab.dataset.tab)}` === location.hash);
  select(named ?? tabs.find((tab) => tab.ariaSelected === "true") ?? tabs[0]);
}

tabs.forEach((tab, index) => {
  tab.addEventListener("click", () => choose(tab));
  tab.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) choose(tabs.at((index + step) % tabs.length));
  });
});
addEventListener("hashchange", followHash);
followHash();
