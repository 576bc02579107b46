// <job-progress> follows a job over a websocket. The server sends its HTML ready and translated.

const RETRY_MS = 1000;

class JobProgress extends HTMLElement {
  connectedCallback() {
    if (!this.dataset.socket) return;
    const startedAt = performance.now() - Number(this.dataset.elapsedMs);
    const tick = () => {
      const seconds = Math.floor((performance.now() - startedAt) / 1000);
      this.part("clock").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    };
    tick();
    this.clock = setInterval(tick, 250);
    this.connect();
    // Cancelling leaves the page where it is; the socket brings the news.
    this.part("cancel")?.addEventListener("submit", async (event) => {
      event.preventDefault();
      const form = event.target;
      const answer = await fetch(form.action, { method: "POST", body: new FormData(form) }).catch(() => null);
      // A cancelled job leads to its own page. Anything else is a refusal, or the page for signing in.
      const cancelled = answer?.ok && new URL(answer.url).pathname === this.dataset.page;
      this.part("not-cancelled").hidden = Boolean(cancelled);
    });
  }

  disconnectedCallback() {
    this.stop();
  }

  part(name) {
    return this.querySelector(`[data-${name}]`);
  }

  connect() {
    const url = new URL(this.dataset.socket, location);
    url.protocol = url.protocol.replace("http", "ws");
    url.search = new URLSearchParams({ after: this.dataset.after, language: document.documentElement.lang });
    this.socket = new WebSocket(url);
    this.socket.onopen = () => {
      this.part("offline").hidden = this.part("shut-out").hidden = true;
      // The server starts the running step's text again from its beginning.
      this.clearText();
    };
    this.socket.onmessage = ({ data }) => this.show(JSON.parse(data));
    this.socket.onclose = async () => {
      this.retry = setTimeout(() => this.connect(), RETRY_MS);
      // A browser does not say why a socket was refused, so the job's page is asked.
      const answer = await fetch(this.dataset.page, { method: "HEAD", redirect: "manual" }).catch(() => null);
      if (this.socket.readyState === WebSocket.OPEN || !this.dataset.socket) return;
      const shutOut = answer?.type === "opaqueredirect" || answer?.status === 404;
      this.part("shut-out").hidden = !shutOut;
      this.part("offline").hidden = shutOut;
    };
  }

  stop() {
    clearInterval(this.clock);
    clearTimeout(this.retry);
    if (!this.socket) return;
    this.socket.onclose = null;
    this.socket.close();
  }

  show(event) {
    // The page follows the running step down, unless the person has scrolled away from it.
    const current = this.part("current");
    const { top, bottom } = current.getBoundingClientRect();
    const following = this.matches(".full") && top > 0 && bottom <= innerHeight;
    if (event.gatesHtml) this.part("gates").innerHTML = event.gatesHtml;
    if (event.usageHtml) this.part("usage").innerHTML = event.usageHtml;
    if (event.shotUrl) Object.assign(this.part("shot"), { src: event.shotUrl, hidden: false });
    if (event.type === "started") this.start(event.heading);
    if (event.type === "text") this.write(event.text);
    if (event.type === "step") this.finishStep(event);
    if (event.type === "status") this.changeStatus(event);
    if (following) current.scrollIntoView({ block: "nearest" });
  }

  start(heading) {
    this.part("heading").textContent = heading;
    this.clearText();
  }

  write(text) {
    const box = this.part("text");
    const following = box.scrollHeight - box.scrollTop - box.clientHeight < 40;
    box.hidden = false;
    box.append(text);
    if (following) box.scrollTop = box.scrollHeight;
  }

  clearText() {
    Object.assign(this.part("text"), { textContent: "", hidden: true });
  }

  finishStep({ step, stepHtml, reply }) {
    this.dataset.after = step;
    this.part("steps").insertAdjacentHTML("beforeend", stepHtml);
    const fold = this.part("steps").lastElementChild.querySelector("details");
    const text = reply ?? this.part("text").textContent;
    fold.querySelector("pre").textContent = text;
    fold.hidden = !text;
    this.start(this.dataset.running);
  }

  changeStatus({ status, ended, url }) {
    if (!ended) {
      const { queued, running } = this.dataset;
      const heading = this.part("heading");
      if (status === "queued") heading.textContent = queued;
      else if (heading.textContent === queued) heading.textContent = running;
      return;
    }
    this.stop();
    delete this.dataset.socket;
    this.part("current").remove();
    this.part("cancel")?.remove();
    this.dispatchEvent(new CustomEvent("job:ended", { bubbles: true, detail: { status, url } }));
  }
}

customElements.define("job-progress", JobProgress);
