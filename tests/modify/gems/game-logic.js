import { GEM_POINTS, GEM_SIZE, JACKPOT_SCORE, LAYOUT, ROUND_MS } from './core.js';
import { draw } from './render.js';

export default function createGame(ctx) {
  let state;

  function layGems() {
    const cells = LAYOUT.flatMap((line, row) => [...line].map((cell, column) => ({ cell, row, column })));
    return cells.filter(({ cell }) => cell === '#').map(({ row, column }) => ({ x: 70 + column * 100, y: 200 + row * 100 }));
  }

  function newRound(phase) {
    state = { phase, score: 0, won: false, elapsedMs: 0, gems: layGems() };
  }

  function collect(pointer) {
    const gem = state.gems.find(({ x, y }) => Math.hypot(x - pointer.x, y - pointer.y) < GEM_SIZE / 2);
    if (!gem) return;
    state.gems = state.gems.length > 1 ? state.gems.filter((other) => other !== gem) : layGems();
    state.score += GEM_POINTS;
    ctx.getEngine().audio.play(state.score >= JACKPOT_SCORE ? 'win' : 'coin');
  }

  return {
    init: () => newRound('ready'),
    update(dt) {
      const { pointer } = ctx.getInput();
      if (state.phase !== 'playing') {
        if (pointer.pressed) newRound('playing');
        return;
      }
      if (pointer.pressed) collect(pointer);
      state.elapsedMs += dt * 1000;
      if (state.elapsedMs >= ROUND_MS) Object.assign(state, { phase: 'gameover', won: state.score > 0 });
    },
    render: (g) => draw(g, state, ctx.getImage('gem')),
    destroy() {},
    _forensicsView: () => ({ phase: state.phase, score: state.score, won: state.won, gems: state.gems }),
  };
}
