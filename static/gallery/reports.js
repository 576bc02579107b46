// Reports a player's results. Each report holds the whole visit, so the latest is all that must arrive.
// It waits in this browser until it has, through a lost connection and a closed tab.
import { stored } from "../js/storage.js";

const SOON_MS = 300;
const RETRY_MS = 3000;
const MAX_LEVELS = 200;
const form = document.getElementById("report");
const status = document.getElementById("report-status");
const frame = document.querySelector("[data-game-frame]");
const topTen = document.querySelector("[data-top-ten]");
const store = `unsent:${form.dataset.url}:`;

const key = crypto.getRandomValues(new Uint32Array(3)).join("-");
const visit = { ...Object.fromEntries(new FormData(form)), key, report_number: 0, rounds: 0, finished: 0, best_score: "", level: 0 };
const unsent = new Map();
let timer = null;

function say(state, tone = "") {
  Object.assign(status, { textContent: status.dataset[state], className: `help ${tone}` });
}

const bodyOf = (report) => new URLSearchParams({ ...report, csrfmiddlewaretoken: visit.csrfmiddlewaretoken });

async function showTopTen() {
  const response = topTen && (await fetch(topTen.dataset.topTen).catch(() => null));
  if (response?.ok) topTen.innerHTML = await response.text();
}

async function send() {
  let failed = false;
  for (const [name, report] of new Map(unsent)) {
    const response = await fetch(form.dataset.url, { method: "POST", body: bodyOf(report), keepalive: true }).catch(() => null);
    failed = !response || response.status >= 500 || response.status === 429;
    if (failed) break;
    // A page that is older than a sign-in is turned away, and the next one sends its report.
    if (unsent.get(name) === report && response.status !== 403) stored((storage) => storage.removeItem(name));
    if (unsent.get(name) === report) unsent.delete(name);
    if (report.key === key) say(...(response.ok ? ["sent"] : ["refused", "bad"]));
  }
  if (failed) say("unsent", "warn");
  else showTopTen();
  timer = unsent.size ? setTimeout(send, failed ? RETRY_MS : SOON_MS) : null;
}

function report() {
  visit.report_number += 1;
  unsent.set(store + key, { ...visit });
  stored((storage) => storage.setItem(store + key, JSON.stringify(visit)));
  timer ??= setTimeout(send, SOON_MS);
}

const levelIn = (value) => (Number.isInteger(value) && value > 0 && value <= MAX_LEVELS ? value : 0);

// The game's code can post what it likes, so only numbers are taken from it.
addEventListener("message", ({ source, data }) => {
  if (source !== frame.contentWindow || !["game_start", "game_level", "game_end"].includes(data?.type)) return;
  if (data.type === "game_start") visit.rounds += 1;
  if (data.type === "game_end") visit.finished += 1;
  if (data.type === "game_level") visit.level = Math.max(visit.level, levelIn(data.level));
  visit.level_count = Math.max(visit.level_count, visit.level, levelIn(data.levelCount));
  if (Number.isFinite(data.score) && (visit.best_score === "" || data.score > visit.best_score)) visit.best_score = data.score;
  report();
});

addEventListener("pagehide", () => {
  for (const report of unsent.values()) navigator.sendBeacon(form.dataset.url, bodyOf(report));
});

stored((storage) => {
  for (const name of Object.keys(storage).filter((each) => each.startsWith(store))) unsent.set(name, JSON.parse(storage.getItem(name)));
});
if (unsent.size) timer = setTimeout(send);
