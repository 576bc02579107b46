// Tells the studio when a round of the game on this page begins and ends.

const form = document.getElementById("rounds");
const frame = document.querySelector("[data-game-frame]");

// A round counts as finished at its end, with the first level that is won, or after a minute of an open game.
const FINISHES = ["game_end", "game_level", "game_engaged"];

// A promise of the running round's token, which is null if the round does not count.
let round = null;
// The game's code can post what it likes, as often as it likes; so stop once the studio has stopped counting.
let counting = true;

function send(url, token = "") {
  const body = new FormData(form);
  body.set("token", token);
  return fetch(url, { method: "POST", body, keepalive: true });
}

async function start(previous) {
  await previous;
  if (!counting) return null;
  const response = await send(form.dataset.start).catch(() => null);
  if (!response) return null;
  const token = response.ok ? (await response.json()).token : null;
  counting = token !== null;
  return token;
}

async function finish(started) {
  const token = await started;
  if (token) await send(form.dataset.finish, token).catch(() => null);
}

addEventListener("message", ({ source, data }) => {
  if (source !== frame.contentWindow) return;
  if (data?.type === "game_start") round = start(round);
  if (FINISHES.includes(data?.type)) {
    finish(round);
    round = null;
  }
});
