// What a game may import.
export { drawBackdrop } from "./backdrop.js";
export { steer, swipe, tapped } from "./controls.js";
export { COLORS, heading, panel, paragraph, text } from "./look.js";
export { between, clamp, distance, point, shuffled } from "./maths.js";
export { closeMenu, showDialogue, showMenu } from "./screens/menus.js";
export { after, createTrail, flash, popup, pulse, squash, tween, wipe } from "./motion.js";
export { createRound } from "./round.js";
export { TOP } from "./settings.js";
export { box, circle, line, ring, sheet, sprite } from "./shapes.js";
export { createShop } from "./screens/shop.js";
export { createUI } from "./screens/ui.js";
export { createCamera, createGrid, createScenes } from "./world.js";
