export const BASE_URL = "";
export const IMAGE_FILES = {
  bee: "🐝",
  flower: "🌼",
  rock: "🪨",
};
