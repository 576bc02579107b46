// How fully a frame is played. In each, the game's update, render and view all run.
export const SKIM = 0; // Without the engine, and with nothing painted.
export const ENGINE = 1; // Through the engine, which reads the browser's events and moves the particles.
export const PAINT = 2; // And painted.
export const SAMPLE = 3; // And measured.
