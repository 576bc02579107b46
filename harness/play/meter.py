"""Measures a game's speed by processor time, which a busy machine does not add to."""

import json

from harness.browser.tab import PageStopped, Tab

FRAME_BUDGET_MS = 17
# Slow work "stays" when it lasts this many frames, or, in a game too slow to wait for, a few frames and this long.
SLOW_FRAMES = 45
SLOW_SECONDS = 1.5
RULE_SECONDS = 5.0  # For a rule's own code, on one seed.


async def watch_speed(tab: Tab, is_rule: bool, until_seconds: float) -> None:
    """Stop the tab if the game's work stays over its budget, a rule takes too long, or the time is up."""
    first_cpu = since = None
    tab.pulsed.clear()
    while True:
        await tab.pulsed.wait()  # See js/probe/meter.js.
        cpu = await tab.cpu_seconds()
        tab.pulsed.clear()
        frame, painted, frames_in_debt, game_share = json.loads(tab.pulse)
        first_cpu = first_cpu or cpu
        if cpu > until_seconds:
            tab.stop(PageStopped("out of time"))
        if is_rule and (cpu - first_cpu) * (1 - game_share) > RULE_SECONDS:
            tab.stop(PageStopped("slow rule"))
        if not frames_in_debt:
            since = None
        elif not since or since[0] < frame - frames_in_debt:
            since = frame, painted, cpu
        elif (frames := frame - since[0]) >= SLOW_FRAMES or (frames >= 3 and cpu - since[2] > SLOW_SECONDS):
            limit = FRAME_BUDGET_MS * (1 + (painted - since[1]) / frames)  # A painted frame has twice the budget.
            if (cost := (cpu - since[2]) * 1000 / frames) > limit:
                tab.stop(PageStopped("slow", f"{cost:.1f} {limit:.0f}"))
            since = frame, painted, cpu
