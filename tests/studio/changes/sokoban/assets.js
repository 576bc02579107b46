export const BASE_URL = "";
export const IMAGE_FILES = { hero: "🐻", crate: "📦", star: "⭐" };
