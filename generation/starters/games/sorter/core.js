export const TITLE = "Tidy Up"; // Title
export const HELP = "Drag each thing into its bin."; // How to play
export const SCORE_LABEL = "Sorted"; // Name of the score
export const TEXT = { won: "All tidy!", lost: "What a mess" };
export const LOOK = "comic"; // Look [paper|neon|pixel|candy|ink|chalkboard|comic]
export const MUSIC = "happy"; // Music [calm|happy|adventure|tense|spooky|dreamy|eastern|none]
export const ROUND_MS = 30000; // Round length in ms [15000..60000]
export const TARGET = 15; // Things to sort [5..20]
export const PATIENCE_SECONDS = 5; // Seconds for the first thing [3..10]
export const HURRY = 0.5; // Share of that time lost by the end [0..0.6]
export const LIVES = 3; // Lives [1..5]
export const ITEM_SIZE = 120; // Size of a thing [80..160]
export const BIN_SIZE = 156; // Size of a bin [120..170]
export const GRAB_REACH = 0.6; // Reach when grabbing [0.5..1]
export const BINS = [
  { x: 100, y: 780, color: "#f2705f", label: "Fruit", keys: ["apple", "banana"] },
  { x: 270, y: 780, color: "#3fa7e0", label: "Sea", keys: ["crab", "fish"] },
  { x: 440, y: 780, color: "#55b96a", label: "Wheels", keys: ["car", "tractor"] },
];
export const TABLE = { x: 110, y: 260, width: 320, height: 220 };
