import { ANSWERS, HOST, NEXT, PASS_PERCENT, QUESTIONS, TEXT } from "./core.js";
import { COLORS, createRound, shuffled, wipe } from "./kit.js";
import { render } from "./render.js";

export default function createGame(ctx) {
  const passMark = Math.ceil((QUESTIONS.length * PASS_PERCENT) / 100);
  const round = createRound(ctx, { levels: QUESTIONS.length, save: false, buttons, stats: () => ({ [TEXT.mark]: passMark }) });
  let state;

  function ask() {
    const { question, answer, wrong } = QUESTIONS[round.level - 1];
    const choices = [...new Set([answer, ...wrong].map(String))].filter((choice) => choice !== "");
    state = { question, answer: String(answer), choices: shuffled(ctx, choices), picked: null };
  }

  function pick(choice) {
    state.picked = choice;
    if (choice === state.answer) round.award(HOST);
    else round.hurt();
  }

  function goOn() {
    if (round.level === QUESTIONS.length) {
      const stars = Math.floor((3 * round.score) / QUESTIONS.length);
      return round.finish(round.score >= passMark, { stars, note: TEXT.result.replace("#", QUESTIONS.length) });
    }
    round.nextLevel();
    wipe();
    ask();
  }

  function buttons() {
    const { choices, answer, picked } = state;
    const columns = Math.max(2, Math.ceil(choices.length / 2));
    const answered = picked !== null;
    const answers = choices.map((choice, at) => {
      const x = ctx.width / 2 + ((at % columns) - (columns - 1) / 2) * (ANSWERS.width / columns);
      const y = ANSWERS.top + Math.floor(at / columns) * (ANSWERS.height + ANSWERS.gap);
      const color = answered && choice === answer ? COLORS.good : choice === picked ? COLORS.danger : COLORS.panel;
      const size = { width: ANSWERS.width / columns - ANSWERS.gap, height: ANSWERS.height };
      // A mark as well as a colour, for players who cannot tell red from green.
      const badge = color === COLORS.good ? "✓" : color === COLORS.danger ? "✗" : undefined;
      return { id: at, label: choice, x, y, ...size, color, badge, key: `Digit${at + 1}`, disabled: answered, onTap: () => pick(choice) };
    });
    return answered && round.phase === "playing" ? [...answers, { id: "next", label: TEXT.go, ...NEXT, key: "Space", onTap: goOn }] : answers;
  }

  return {
    init: ask,
    update: (dt) => round.update(dt, ask, () => {}),
    render: (g) => round.draw(g, () => render(g, ctx, round, state)),
    destroy() {},
    _forensicsView: () => ({ ...round.view(), question: state.question, picked: state.picked, host: HOST }),
  };
}
