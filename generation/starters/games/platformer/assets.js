export const BASE_URL = "";
export const IMAGE_FILES = {
  hero: "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='160' height='160' viewBox='-50 -50 100 100'><text font-family='Noto Color Emoji' y='27' font-size='78' text-anchor='middle' transform='scale(-1 1)'>🐇</text></svg>",
  prize: "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='160' height='160' viewBox='-50 -50 100 100'><text font-family='Noto Color Emoji' y='27' font-size='78' text-anchor='middle'>🥕</text></svg>",
  flag: "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='160' height='160' viewBox='-50 -50 100 100'><text font-family='Noto Color Emoji' y='27' font-size='78' text-anchor='middle'>🚩</text></svg>",
};
