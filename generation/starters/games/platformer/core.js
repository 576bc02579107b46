export const ROUND_MS = 40000; // Round length in ms [20000..90000]
export const RUN_SPEED = 260; // Running speed [240..320]
export const JUMP_SPEED = 900; // Jump strength [880..1100]
export const GRAVITY = 2000; // Gravity [1700..2100]
export const HERO_SIZE = 76; // Hero size [56..96]
export const SKY_COLOR = "#8fd3ff"; // Sky
export const GRASS_COLOR = "#5cc46b"; // Grass
export const EARTH_COLOR = "#a9713f"; // Earth
export const PANEL_COLOR = "#1f3d5c"; // Panels
export const ACCENT_COLOR = "#ffc93c"; // Highlights
// Each platform: left edge, top and width. Short gaps need a short hop, because a full jump overshoots.
export const PLATFORMS = [[0, 700, 300], [400, 700, 170], [680, 620, 150], [890, 620, 80], [1090, 540, 140], [1370, 640, 130], [1560, 640, 80], [1760, 560, 120], [2020, 660, 300]];
export const BUTTONS = [{ x: 80, y: 870, code: "ArrowLeft", label: "◀" }, { x: 210, y: 870, code: "ArrowRight", label: "▶" }, { x: 450, y: 870, code: "Space", label: "▲" }];
export const TEXT = { title: "Carrot Cliffs", help: "Run with the arrows. Hold Space, or slide up from a button, to jump higher.", start: "Tap to play", won: "Home safe!", lost: "Oops!", score: "Carrots" };
