// The running game, and the controls under it.

const frame = document.getElementById("game-frame");
const status = document.querySelector("[data-play-status]");
const fullScreen = document.querySelector("[data-full-screen]");

document.querySelector("[data-restart]").addEventListener("click", () => {
  frame.setAttribute("src", frame.getAttribute("src"));
  frame.focus();
});

// The judge's screenshots have the shape of the game's stage, which the frame should share.
const shot = document.querySelector("#checks .shots img");
function fitFrame() {
  if (shot.naturalHeight) frame.closest("main").style.setProperty("--shape", shot.naturalWidth / shot.naturalHeight);
}
shot.addEventListener("load", fitFrame);
fitFrame();

fullScreen.hidden = !document.fullscreenEnabled;
fullScreen.addEventListener("click", async () => {
  await frame.requestFullscreen();
  frame.focus();
});

// What a game posts is only ever shown as a number, to its own player.
addEventListener("message", ({ source, data }) => {
  if (source !== frame.contentWindow) return;
  const text = status.getAttribute(`data-${data?.type}`);
  if (text) status.textContent = text.replace("{score}", Number(data.score));
});
