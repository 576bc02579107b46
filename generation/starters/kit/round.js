// A game's phases, and whichever of a clock, a score, lives and levels it asks for.
import { drawBar } from "./screens/bar.js";
import { holds, placed } from "./screens/buttons.js";
import { endCard, startCard } from "./screens/cards.js";
import { tapped } from "./controls.js";
import { COLORS } from "./look.js";
import { clamp } from "./maths.js";
import { closeMenu } from "./screens/menus.js";
import { clearMotion, flash, popup, wipe } from "./motion.js";
import { createProgress } from "./progress.js";
import { ACCENT_COLOR, DANGER_COLOR, LEVEL_STEP, LIVES, PACE, RAMP, SCORE_LABEL, WORDS } from "./settings.js";
import { inUnits } from "./shapes.js";
import { createUI } from "./screens/ui.js";

const RESTART_GUARD_MS = 700; // A last frantic tap must not skip the end screen.
const COMBO_STEP = 5;
const MOST_COMBO = 4;

export function createRound(ctx, options = {}) {
  const { limitMs, goal, timeUpWins = !goal, minScore = 0, combo = false, levels = 0, save = true, buttons, stats } = options;
  const { audio, particles, camera } = ctx.getEngine();
  const progress = createProgress(ctx, levels, save);
  const hasLevels = save && levels > 1;
  const showLevels = () => progress.showLevels(round.level, begin);
  const levelsButton = placed({ id: "levels", label: WORDS.levels, color: COLORS.panel, onTap: showLevels }, 72, 52, 104, 72);
  const ui = createUI(ctx, () => [hasLevels && round.phase === "playing" && levelsButton, ...(buttons?.() ?? [])]);
  const fresh = () => ({ score: 0, lives: LIVES, combo: 0, elapsedMs: 0, won: null, scoredAt: -Infinity, hurtAt: -Infinity });
  let card = startCard(ctx, hasLevels);
  let levelDue = progress.due();
  let resetGame;

  function begin(level) {
    levelDue = level;
    Object.assign(round, fresh(), { phase: "playing", level });
    clearMotion();
    closeMenu();
    wipe();
    resetGame();
  }

  function winLevel(stars) {
    if (levels && save) progress.win(round.level, stars);
  }

  function play(dt, step) {
    round.elapsedMs += dt * 1000;
    step(dt);
    if (LIVES > 0 && round.lives <= 0) round.finish(false);
    else if (goal && round.score >= goal) round.finish(true);
    else if (limitMs && Math.round(round.elapsedMs) >= limitMs) round.finish(timeUpWins && (!minScore || round.score >= minScore));
  }

  function leaveCard() {
    const input = ctx.getInput();
    if (!tapped(input) || ctx.time() - round.endedAt <= RESTART_GUARD_MS) return;
    const wantsLevels = hasLevels && !input.wasPressed("Enter") && input.pointer.pressed && holds(card.buttons[1], input.pointer);
    begin(levelDue);
    if (wantsLevels) showLevels();
    audio.play("tap");
  }

  const round = {
    ...fresh(),
    phase: "ready",
    level: levelDue,
    endedAt: -Infinity,
    limitMs,
    goal,
    levels,
    progress: () => Math.min(1, goal ? round.score / goal : limitMs ? round.elapsedMs / limitMs : 0),
    pace: () => PACE * (1 + RAMP * round.progress() + LEVEL_STEP * (round.level - 1)),
    multiplier: () => (combo ? Math.min(MOST_COMBO, 1 + Math.floor(round.combo / COMBO_STEP)) : 1),

    /** Calls `reset` when a round starts, and `step` in each frame of play. */
    update(dt, reset, step) {
      resetGame = reset;
      if (round.phase === "ready") return leaveCard();
      const playing = round.phase === "playing";
      const free = ui.update(dt, playing);
      if (!playing) leaveCard();
      else if (free && round.phase === "playing") play(dt, step);
    },

    draw(g, drawGame) {
      if (round.phase === "playing") ui.draw(g, drawGame, () => inUnits(g, () => drawBar(g, ctx, round, stats?.(), hasLevels ? 120 : 0)));
      else card.draw(g, () => ui.draw(g, drawGame));
    },

    view() {
      const { phase, score, won, level } = round;
      const view = { phase, score, won, level, pace: round.pace(), combo: round.combo, best: progress.best };
      view.lives = LIVES > 0 ? round.lives : null;
      view.timeLeftMs = limitMs ? Math.max(0, Math.round(limitMs - round.elapsedMs)) : null;
      if (levels) Object.assign(view, { levelCount: levels, stars: progress.stars });
      return Object.assign(view, ui.view(phase === "playing" ? undefined : card.buttons));
    },

    award(at, points = 1) {
      if (round.phase !== "playing") return;
      const gain = points * round.multiplier();
      Object.assign(round, { score: round.score + gain, combo: round.combo + 1, scoredAt: ctx.time() });
      audio.play("coin");
      if (!at) return;
      popup(at, gain < 0 ? gain : `+${gain}`, gain < 0 ? COLORS.danger : COLORS.good);
      particles.burst({ x: at.x, y: at.y, color: ACCENT_COLOR || COLORS.gold, count: 10 });
    },

    hurt(at) {
      if (round.phase !== "playing") return;
      const color = DANGER_COLOR || COLORS.danger;
      Object.assign(round, { lives: Math.max(0, round.lives - 1), combo: 0, hurtAt: ctx.time() });
      flash(color);
      camera.shake(10);
      audio.play("hit");
      if (at && LIVES > 0) popup(at, "-♥", COLORS.danger);
      if (at) particles.burst({ x: at.x, y: at.y, color, count: 16 });
    },

    /** Goes on within the round. After the last level the round is won. */
    nextLevel(result = {}) {
      if (round.phase !== "playing") return;
      if (round.level === levels) return round.finish(true, result);
      winLevel(result.stars ?? 3);
      progress.keep();
      round.level += 1;
      if (hasLevels) levelDue = round.level;
    },

    finish(won, { title, note, stars } = {}) {
      if (round.phase !== "playing") return;
      const record = progress.best > 0 && round.score > progress.best;
      const goesOn = Boolean(won) && (levels ? round.level < levels : LEVEL_STEP > 0);
      const earned = stars ?? (won && LIVES > 0 ? 1 + Math.floor((2 * round.lives) / LIVES) : won && hasLevels ? 3 : null);
      const shown = earned === null ? null : clamp(Math.round(earned), 0, 3);
      Object.assign(round, { phase: "gameover", won: Boolean(won), endedAt: ctx.time() });
      if (won) levelDue = goesOn ? round.level + 1 : 1;
      if (won) winLevel(shown ?? 3);
      progress.best = Math.max(progress.best, round.score);
      progress.keep();
      closeMenu();
      card = endCard(ctx, round, {
        title: title ?? (won ? WORDS.won : WORDS.lost),
        note: note ?? (SCORE_LABEL && !levels ? (record ? WORDS.record : WORDS.best.replace("#", progress.best)) : ""),
        stars: shown,
        button: goesOn ? WORDS.next : WORDS.again,
        hasLevels,
      });
      if (won) particles.burst({ x: ctx.width / 2, y: ctx.height / 4, color: ACCENT_COLOR || COLORS.gold, count: 50 });
      audio.play(won ? "win" : "lose");
    },
  };
  return round;
}
