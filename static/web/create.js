// An example fills the idea box, where it can still be changed.

import { keep } from "../js/drafts.js";

const idea = document.querySelector("textarea[name=idea]");

for (const example of document.querySelectorAll("[data-example]")) {
  example.addEventListener("click", () => {
    idea.value = example.dataset.example;
    keep(idea.form);
    idea.focus();
  });
}
