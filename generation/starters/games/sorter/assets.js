export const BASE_URL = "";
export const IMAGE_FILES = {
  apple: "🍎",
  banana: "🍌",
  crab: "🦀",
  fish: "🐠",
  car: "🚕",
  tractor: "🚜",
};
