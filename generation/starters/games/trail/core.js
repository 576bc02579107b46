export const TITLE = "Bee Line"; // Title
export const HELP = "Draw one line through every flower."; // How to play
export const SCORE_LABEL = "Flowers"; // Name of the score
export const TEXT = { won: "Sweet!", lost: "Out of time" };
export const LOOK = "candy"; // Look [paper|neon|pixel|candy|ink|chalkboard|comic]
export const MUSIC = "calm"; // Music [calm|happy|adventure|tense|spooky|dreamy|eastern|none]
export const ROUND_MS = 60000; // Round length in ms [20000..60000]
export const PAUSE_MS = 700; // Time between boards in ms [200..2000]
export const TILE_COLOR = "#5cb86b"; // Tiles
export const TRAIL_COLOR = "#ffd23c"; // Trail
// B is where the bee starts, . a flower and # a rock.
export const LEVELS = [
  ["B..", "...", "..."],
  ["B...", "..#.", "....", "...."],
  ["B....", ".##..", ".....", "...#.", "....."],
];
