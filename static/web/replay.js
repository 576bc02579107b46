// The viewer jumps to the moment in its own URL's hash, so this page's hash is handed down to it.

const frame = document.getElementById("game-frame");
const links = document.querySelectorAll(".gate-list a");

// A fresh frame, so that the same link works twice and Back does not step through the frame's history.
function show(hash) {
  for (const link of links) link.ariaCurrent = link.hash === hash ? "true" : null;
  frame.remove();
  frame.src = frame.dataset.src + hash;
  document.querySelector(".stage").append(frame);
}

if (location.hash) show(location.hash);
for (const link of links) {
  link.addEventListener("click", () => {
    show(link.hash);
    frame.scrollIntoView({ block: "nearest" });
  });
}
