// What is remembered between visits: the best score, and the stars of each level that has been won.
import { COLORS } from "./look.js";
import { showMenu } from "./screens/menus.js";
import { WORDS } from "./settings.js";

export function createProgress(ctx, levels, save) {
  const saved = (save && ctx.storage.get("kit.progress")) || {};
  const progress = {
    best: Number(saved.best) || 0,
    stars: Array.isArray(saved.stars) ? saved.stars.slice(0, levels) : [],
    /** The first level that is not won, or the first of all once every one is. */
    due: () => (progress.stars.length % (levels || 1)) + 1,
    win(level, stars) {
      progress.stars[level - 1] = Math.max(stars, progress.stars[level - 1] ?? 0);
    },
    keep: () => save && ctx.storage.set("kit.progress", { best: progress.best, stars: progress.stars }),

    showLevels(now, begin) {
      const tile = (_, at) => ({
        id: at + 1,
        label: `${at + 1}`,
        stars: progress.stars[at] ?? 0,
        disabled: at > progress.stars.length,
        color: at < progress.stars.length && at + 1 !== now ? COLORS.panel : undefined,
        onTap: () => begin(at + 1),
      });
      showMenu({ name: "levels", title: WORDS.levels, items: Array.from({ length: levels }, tile), tiles: true, first: now - 1 });
    },
  };
  return progress;
}
