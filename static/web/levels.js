// Jumps to a level: the game plays the bot's recorded moves up to it, and hands over.

const frame = document.getElementById("game-frame");
const choice = document.querySelector("[data-level-jump]");
const status = document.querySelector("[data-play-status]");
let replay;

async function jump() {
  if (!choice.value) return;
  try {
    replay ??= await (await fetch(choice.dataset.replay)).json();
  } catch {
    status.textContent = choice.dataset.failed;
    return;
  }
  const frames = Number(choice.value);
  if (frames) frame.contentWindow.postMessage({ type: "game_jump", seed: replay.seed, inputs: replay.runs.bot.inputs, frames }, "*");
}

choice.addEventListener("change", () => (choice.value ? jump() : document.querySelector("[data-restart]").click()));

addEventListener("message", ({ source, data }) => {
  if (source !== frame.contentWindow) return;
  // So that Restart, and each value tried in Tune, open the same level.
  if (data?.type === "game_loaded") jump();
  if (data?.type === "game_jumped") status.textContent = data.level === choice.selectedIndex ? choice.dataset.arrived : choice.dataset.astray;
});

// The game may have loaded, and a level been chosen, before this script ran.
jump();
