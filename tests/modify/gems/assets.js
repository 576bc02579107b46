export const BASE_URL = '';
export const IMAGE_FILES = {
  gem: "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='80' height='80'><path d='M40 0 80 40 40 80 0 40z' fill='cyan'/></svg>",
};
