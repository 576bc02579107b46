// The viewer jumps to the moment in its own URL's hash, so this page's hash is handed down to it.

const frame = document.getElementById("game-frame");

// A fresh frame, so that the same link works twice and Back does not step through the frame's history.
function show(hash) {
  frame.remove();
  frame.src = frame.dataset.src + hash;
  document.querySelector(".stage").append(frame);
}

if (location.hash) show(location.hash);
for (const link of document.querySelectorAll(".gate-list a")) {
  link.addEventListener("click", () => {
    show(link.hash);
    frame.scrollIntoView({ block: "nearest" });
  });
}
