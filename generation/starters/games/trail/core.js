export const LOOK = "pixel"; // Look [paper|neon|pixel|candy|ink|chalkboard|comic]
export const ROUND_MS = 60000; // Round length in ms [20000..120000]
export const CELL = 96; // Size of a tile [70..100]
export const PAUSE_SECONDS = 0.7; // Seconds between boards [0.2..2]
export const BACK_COLOR = "#bfe8a8"; // Background
export const TILE_COLOR = "#5cb86b"; // Tiles
export const PANEL_COLOR = "#23452f"; // Panels
export const ACCENT_COLOR = "#ffd23c"; // Trail and highlights
// B is where the bee starts, . a flower and # a rock.
export const LEVELS = [
  ["B..", "...", "..."],
  ["B...", "..#.", "....", "...."],
  ["B....", ".##..", ".....", "...#.", "....."],
];
export const TEXT = { title: "Bee Line", help: "Draw one line through every flower.", start: "Tap to play", won: "Sweet!", lost: "Out of time", score: "Flowers" };
export const RESTART_GUARD_MS = 700;
