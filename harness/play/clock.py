"""The run on the real clock."""

import asyncio

from harness.browser.cdp import BrowserLost
from harness.play.loaded import LoadedGame
from harness.play.observations import Miss, Run
from harness.play.trials import Trial

CLOCK_SECONDS = 0.5
OWN_SHARE = 0.85  # A page that is slow by itself keeps a processor busy for at least this share of the time.
DRAWN_FRAMES = range(20, 46)


async def play_on_the_clock(loaded: LoadedGame, trial: Trial) -> Run:
    """Count the frames that the page draws in half a second of play, left to itself."""
    tab, loop = loaded.tab, asyncio.get_running_loop()
    drawn, fails = 0, 0

    async def count_frames() -> None:
        nonlocal drawn, fails
        await loaded.begin(trial)
        for _ in range(6):
            cpu, began = await tab.cpu_seconds(), loop.time()
            await loaded.invoke("startClock")
            await asyncio.sleep(CLOCK_SECONDS)
            drawn = await loaded.invoke("stopClock")
            was_waiting = (await tab.cpu_seconds() - cpu) / (loop.time() - began) < OWN_SHARE
            # A page that was waiting for a processor passes: the stepped runs measure the game's own work.
            if drawn in DRAWN_FRAMES or (5 <= drawn < DRAWN_FRAMES.start and was_waiting):
                return
            if not (drawn < 5 and was_waiting) and (fails := fails + 1) == 2:
                return
        raise BrowserLost("the machine is too busy to draw a page")

    run = await loaded.finish(trial, count_frames())
    run.frames_shown = drawn
    if fails == 2:
        run.misses.append(Miss(kind="few frames", values={"frames": drawn}, frame=run.frame))
    return run
