"""The runs that make up a verdict. Each plays a fresh game and leaves what it saw in its Observations."""

import asyncio
import random
import re
from collections.abc import Awaitable, Callable

from harness import rounds
from harness.cdp import BrowserLost
from harness.drivers import LOW, drive
from harness.keys import COMMON_KEYS
from harness.messages import say
from harness.observations import follow, is_number, to_frames
from harness.policy import Policy
from harness.rounds import SECOND, TAP_FRAME
from harness.run import Point, Run
from harness.spec import ControlCheck

SECOND_ROUND_FRAMES = 3 * SECOND
TOUCH_FRAMES = 2 * SECOND
RANDOM_TAPS = 12
KEYS_TOGETHER = 10
MAX_ROUNDS = 8
CLOCK_SECONDS = 0.5
OWN_SHARE = 0.85  # A page that is slow by itself keeps a processor busy for at least this share of the time.
DRAWN_FRAMES = range(20, 46)
# A game may pause on one of these, and would then ignore every key after it.
PAUSE_KEYS = ("Space", "Enter", "KeyP", "Escape")

Shoot = Callable[[str], Awaitable[None]]


async def bot_round(run: Run, policy: Policy | None, shoot: Shoot) -> None:
    spec = run.stage.spec
    if not await rounds.start(run):
        return
    await drive(run, policy, to_frames(spec.max_play_ms), TAP_FRAME)
    await rounds.await_end(run)
    if run.phase != "gameover":
        return
    await rounds.latch(run)
    await shoot("after-play.png")
    tapped_at = run.frame
    if await rounds.restart(run):
        await drive(run, policy, run.frame - tapped_at + SECOND_ROUND_FRAMES, tapped_at)


async def idle_round(run: Run, shoot: Shoot) -> None:
    await run.wait(TAP_FRAME, paint_last=True)
    await shoot("first-paint.png")
    if not await rounds.start(run):
        return
    await rounds.await_end(run)
    if run.phase == "gameover":
        await rounds.latch(run)
        if await rounds.restart(run):
            await run.wait(SECOND_ROUND_FRAMES)


def _key_groups(source: str, chance: random.Random) -> list[list[str]]:
    """One key can mask another, so each key that the game names is pressed alone. The rest go down in groups."""
    keys = chance.sample(COMMON_KEYS, len(COMMON_KEYS))
    built = tuple(stem for stem in ("Key", "Digit", "Arrow") if re.search(rf"{stem}[\"'$]", source))
    alone = sorted((code for code in keys if code in source or code.startswith(built)), key=PAUSE_KEYS.__contains__)
    others = [code for code in keys if code not in alone]
    together = [others[at : at + KEYS_TOGETHER] for at in range(0, len(others), KEYS_TOGETHER)]
    # A key that may pause the game is pressed again, to undo that.
    return together + [[code] for code in alone for _ in range(1 + (code in PAUSE_KEYS))]


async def random_input(run: Run, seed: int, source: str) -> None:
    chance, width, height = random.Random(seed), run.stage.width, run.stage.height

    def anywhere() -> Point:
        return Point(chance.uniform(0, width), chance.uniform(0, height))

    if not await rounds.start(run):
        return
    corners = [Point(x, y) for x in (0, width) for y in (0, height)]
    for number, point in enumerate([*corners, *(anywhere() for _ in range(RANDOM_TAPS))]):
        # Most taps wait for the game to take them; the others try it while it is busy.
        if (number % 3 != 2 or run.phase != "playing") and not await rounds.resume(run):
            return
        await run.press(point)
        await run.wait(2)
        if number % 4 == 3:
            run.move(anywhere())
            await run.wait(2)
        await run.release()
        await run.wait(chance.randint(1, 10))
    for group in _key_groups(source, chance):
        if not await rounds.resume(run):
            return
        for code in group:
            await run.key(code, down=True)
        await run.wait(4)
        await run.let_go()
    await run.wait(SECOND)


async def _steer(run: Run, check: ControlCheck, x: float) -> bool:
    """Hold the pointer at x until the value follows or the time is up. False if the round ended first."""
    left, tolerance = to_frames(check.within_ms), run.stage.width / 10
    while run.phase == "playing":
        await run.press(Point(x, run.stage.height * LOW))
        before = run.frame
        await run.step(max(1, min(3, left)))
        left -= run.frame - before
        value = follow(run.seen.view, check.path)
        if is_number(value) and abs(value - x) <= tolerance:
            return True
        if left <= 0 and run.phase == "playing":
            run.seen.miss(
                "I",
                say(
                    "With the pointer held at x = {x} for {ms} ms, {path} is {value}; it must come within "
                    "{tolerance} px.",
                    x=round(x),
                    ms=round(check.within_ms),
                    path=check.path,
                    value=round(value) if is_number(value) else say("not a number"),
                    tolerance=round(tolerance),
                ),
            )
            return True
        await rounds.wait_until_free(run)
    return False


async def control_check(run: Run, check: ControlCheck) -> None:
    places = [run.stage.width / 4, run.stage.width * 3 / 4]
    await rounds.start(run)
    for _ in range(MAX_ROUNDS):
        if not await rounds.resume(run):
            break
        if await _steer(run, check, places[0]) and (run.seen.misses.get("I") or not (places := places[1:])):
            return
    run.seen.miss("I", say("No round lasted long enough for {path} to reach the pointer.", path=check.path))


async def touch_round(run: Run, policy: Policy | None) -> None:
    if await rounds.start(run):
        await drive(run, policy, TOUCH_FRAMES, TAP_FRAME)


async def real_clock(run: Run) -> None:
    """Count the frames that the page draws in half a second of play, left to itself."""
    await rounds.start(run)
    tab, loop = run.stage.tab, asyncio.get_running_loop()
    starved = 0
    for attempt in range(6):
        cpu, began = await tab.cpu_seconds(), loop.time()
        await run.stage.invoke("startClock")
        await asyncio.sleep(CLOCK_SECONDS)
        drawn = await run.stage.ask("stopClock")
        own_share = (await tab.cpu_seconds() - cpu) / (loop.time() - began)
        await run.step(0)
        if drawn in DRAWN_FRAMES:
            run.seen.notes["C"] = say("{frames} frames in 500 ms on the real clock.", frames=drawn)
            return
        if 5 <= drawn < DRAWN_FRAMES.start and own_share < OWN_SHARE:
            # The page was waiting for a processor. The stepped runs have measured the game's own work.
            run.seen.notes["C"] = say("{frames} frames in 500 ms on a busy machine.", frames=drawn)
            return
        starved += drawn < 5 and own_share < OWN_SHARE
        if attempt - starved == 1:
            run.seen.miss("C", say("The page drew {frames} frames in 500 ms; it must draw 20 to 45.", frames=drawn))
            return
    raise BrowserLost("the machine is too busy to draw a page")
