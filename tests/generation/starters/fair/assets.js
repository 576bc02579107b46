export const IMAGE_FILES = {
  strip: "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='80' height='40'><circle cx='20' cy='20' r='18' fill='red'/><circle cx='60' cy='20' r='18' fill='blue'/></svg>",
};
