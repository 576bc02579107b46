export const BASE_URL = "";
export const IMAGE_FILES = {
  hero: "🐇 flipped",
  prize: "🥕",
  flag: "🚩",
};
