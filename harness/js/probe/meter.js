// Times the game's frames. The page's clock can only raise a suspicion: Python settles it by processor time.
import { max, min, now, record } from './builtins.js';

const FRAME_BUDGET_MS = 17;
const PAINTED_FRAME_BUDGET_MS = 2 * FRAME_BUDGET_MS; // Players have a graphics card, and the judge has none.
const PULSE_MS = 200; // Python hears from a run this often, so that silence means a hang.

export function createMeter(pulse) {
  let startedAt = 0, workEndedAt = 0, paintEndedAt = 0, runStartedAt = 0, pulsedAt = 0, gameMs = 0;
  let debtMs = 0, framesInDebt = 0, framesPainted = 0, workIsSlow = false;

  const meter = record({
    /** A painted frame that is slow is followed by painted frames, so that heavy drawing counts as work too. */
    paintingIsSlow: false,

    restart() {
      gameMs = debtMs = framesInDebt = framesPainted = 0;
      workIsSlow = meter.paintingIsSlow = false;
      runStartedAt = pulsedAt = now();
    },

    beginFrame: () => (startedAt = workEndedAt = paintEndedAt = now()),
    endWork: () => (workEndedAt = paintEndedAt = now()),
    endPainting: () => (paintEndedAt = now()),

    endFrame(frame, painted) {
      const overMs = workEndedAt - startedAt - FRAME_BUDGET_MS, paintedOverMs = paintEndedAt - startedAt - PAINTED_FRAME_BUDGET_MS;
      gameMs += paintEndedAt - startedAt;
      if (painted) framesPainted++;
      else workIsSlow = overMs > 0; // Then it needs no painting to show, and gets no budget for it.
      meter.paintingIsSlow = painted && !workIsSlow && paintedOverMs > 0;
      debtMs = min(600, max(0, debtMs + min(max(overMs, paintedOverMs), 300)));
      framesInDebt = debtMs > 0 ? framesInDebt + 1 : 0;
      const slow = framesInDebt >= 15 || debtMs > 500;
      if (!slow && paintEndedAt - pulsedAt < PULSE_MS) return;
      pulsedAt = paintEndedAt;
      pulse(`[${frame},${framesPainted},${slow ? framesInDebt : 0},${gameMs / max(1, pulsedAt - runStartedAt)}]`);
    },
  });
  return meter;
}
