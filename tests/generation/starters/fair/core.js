export const TITLE = "Fair";
export const LOOK = "paper";
export const STAGE_WIDTH = 540;
export const STAGE_HEIGHT = 960;
