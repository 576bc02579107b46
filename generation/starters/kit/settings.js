// What the kit takes from core.js and assets.js. Everything is optional.
import * as assets from "./assets.js";
import * as core from "./core.js";

export const { STAGE_WIDTH = 540, STAGE_HEIGHT = 960, LOOK = "", TITLE = "", TAGLINE = "", HELP = "" } = core;
export const { SCORE_LABEL = "", LIVES = 0, PACE = 1, RAMP = 0, LEVEL_STEP = 0 } = core;
export const { ACCENT_COLOR = "", DANGER_COLOR = "" } = core;
export const { IMAGE_FILES = {} } = assets;
const { TEXT = {} } = core;

// The kit lays its screens out in units, of which the stage's shorter side has 540.
export const UNIT = Math.min(STAGE_WIDTH, STAGE_HEIGHT) / 540;
export const ACROSS = STAGE_WIDTH / UNIT;
export const DOWN = STAGE_HEIGHT / UNIT;
export const TOP = Math.round(104 * UNIT);

export const IN_CHINESE = /[\u4e00-\u9fff]/.test(TITLE + HELP);
const said = (english, chinese) => (IN_CHINESE ? chinese : english);
export const WORDS = {
  start: said("Tap to play", "点击开始"),
  won: said("You win!", "过关啦！"),
  lost: said("Game over", "游戏结束"),
  next: said("Next level", "下一关"),
  again: said("Play again", "再玩一次"),
  level: said("Level #", "第 # 关"),
  best: said("Best #", "最高 #"),
  record: said("New best!", "新纪录！"),
  levels: said("Levels", "选关"),
  back: said("Back", "返回"),
  shop: said("Shop", "商店"),
  coins: said("Coins", "金币"),
  max: said("Max", "已满"),
  ...TEXT,
};
