export const TITLE = "推箱子"; // 标题
export const HELP = "滑动屏幕，把箱子全部推到星星上，卡住了就点“重来”。限时内通过四关就获胜！"; // 玩法说明
export const SCORE_LABEL = "得分"; // 分数名称
export const RESET_LABEL = "重来"; // 按钮文字

export const ROUND_MS = 45000; // 每局时长（毫秒） [20000..120000]
export const CELL = 72; // 格子大小 [60..76]
export const BOARD_Y = 490; // 棋盘中心高度 [470..510]
export const SWIPE_DISTANCE = 30; // 滑动触发距离 [15..70]
export const SLIDE_SECONDS = 0.12; // 每步用时（秒） [0.05..0.3]
export const CLEAR_SECONDS = 0.6; // 过关停顿（秒） [0.2..2]
export const GOAL_POINTS = 10; // 箱子到位得分 [1..50]
export const CLEAR_POINTS = 20; // 过关得分 [5..100]
export const TIME_POINTS = 2; // 通关后每剩一秒的加分 [0..10]

export const WALL_COLOR = "#7A4032"; // 墙基
export const DONE_COLOR = "#3ED67A"; // 到位的绿光
export const BUTTON_COLOR = "#FF9230"; // 重来按钮
export const DUST_COLOR = "#B9A88F"; // 灰尘
export const ACCENT_COLOR = "#FFCE3A"; // 高亮色

export const BUTTON = { x: 270, y: 850, width: 200, height: 80 }; // 重来按钮的位置和大小
export const MOVES = { U: [0, -1], D: [0, 1], L: [-1, 0], R: [1, 0] }; // 四个方向
export const LEVELS = [
  { hero: [2, 4], boxes: [[2, 3]], goals: [[2, 1]], walls: [], solution: "UU" },
  { hero: [1, 3], boxes: [[1, 2], [2, 2]], goals: [[1, 1], [4, 2]], walls: [[3, 1], [3, 3]], solution: "URR" },
  { hero: [0, 3], boxes: [[1, 3], [3, 2]], goals: [[2, 1], [4, 2]], walls: [[1, 1], [3, 3]], solution: "RDRUUR" },
  { hero: [2, 2], boxes: [[1, 2], [2, 1], [3, 2]], goals: [[0, 1], [0, 2], [4, 2]], walls: [[2, 0], [1, 3], [3, 3]], solution: "LRRULL" },
]; // 关卡布局（列，行）
