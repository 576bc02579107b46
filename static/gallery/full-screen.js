// Gives the game the whole screen, or the whole window where the browser refuses that.

const button = document.querySelector("[data-full-screen]");
const label = button.querySelector("span");
const enterText = label.textContent;
const stage = document.querySelector(".screen .stage");

function fillWindow(on) {
  stage.parentNode.classList.toggle("filling", on);
  label.textContent = on ? button.dataset.leave : enterText;
}

async function enter() {
  try {
    await stage.requestFullscreen({ navigationUI: "hide" });
  } catch {
    fillWindow(true);
    return;
  }
  // Only a phone turns; any other device refuses.
  screen.orientation?.lock?.(stage.closest(".wide") ? "landscape" : "portrait").catch(() => {});
}

button.addEventListener("click", async () => {
  if (stage.closest(".filling")) fillWindow(false);
  else await enter();
  stage.querySelector("iframe").focus();
});
