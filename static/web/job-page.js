// When the job ends, go on to its game, or to why it failed.

const GLANCE_AT_GATES_MS = 900;

document.addEventListener("job:ended", ({ detail }) => {
  setTimeout(() => location.replace(detail.url), detail.status === "succeeded" ? GLANCE_AT_GATES_MS : 0);
});
