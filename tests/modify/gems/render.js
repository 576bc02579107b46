import * as C from './core.js';

export function draw(g, state, gem) {
  g.fillStyle = C.CAVE_COLOR;
  g.fillRect(0, 0, 540, 960);
  for (const { x, y } of state.gems) g.drawImage(gem, x - C.GEM_SIZE / 2, y - C.GEM_SIZE / 2, C.GEM_SIZE, C.GEM_SIZE);
  Object.assign(g, { fillStyle: '#fff', font: 'bold 44px sans-serif', textAlign: 'center' });
  g.fillText(`${C.TEXT.title}: ${state.score}`, 270, 90);
  if (state.phase === 'gameover') g.fillText(state.won ? C.TEXT.won : C.TEXT.lost, 270, 760);
}
