import { QUESTIONS } from "./core.js";

export default function bot({ buttons, level }) {
  const answer = String(QUESTIONS[level - 1].answer);
  const { x, y } = buttons.find(({ id }) => id === "next") ?? buttons.find(({ label }) => label === answer);
  return [{ type: "wait", ms: 400 }, { type: "press", x, y }, { type: "wait", ms: 50 }, { type: "release" }, { type: "wait", ms: 100 }];
}
