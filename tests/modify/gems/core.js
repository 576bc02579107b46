export const ROUND_MS = 4000; // Round length in ms [2000..60000]
export const GEM_POINTS = 10; // Points for a gem [0..100]
export const GEM_SIZE = 80; // Gem size [40..100]
export const JACKPOT_SCORE = 9000; // Score that earns a cheer [1000..20000]
export const OLD_SPEED = 5; // Left over from an earlier design [1..10]
export const LAYOUT = [
  '#.#.#', // 第一行
  '.###.',
  '#.#.#',
];
export const CAVE_COLOR = '#2b2350'; // Cave colour
export const TEXT = { title: 'Gem Cave', won: 'Rich!', lost: 'Empty pockets', spare: 'Never shown' };
