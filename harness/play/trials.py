"""The runs that make up a verdict. Each plays a fresh game and leaves what it saw in its Observations."""

import asyncio
import random
import re
from collections.abc import Awaitable, Callable

from harness.browser.cdp import BrowserLost
from harness.messages import say
from harness.play import rounds
from harness.play.drivers import LOW, drive
from harness.play.observations import Observations, follow, is_number, to_frames
from harness.play.policy import Policy
from harness.play.rounds import SECOND, TAP_FRAME
from harness.play.run import Point, Run
from harness.project.keys import COMMON_KEYS
from harness.project.spec import ControlCheck

SECOND_ROUND_FRAMES = 3 * SECOND
LONGEST_SECOND_ROUND_FRAMES = 10 * SECOND
TOUCH_FRAMES = 2 * SECOND
TAP_ROWS, TAP_COLUMNS = 4, 3  # One random tap lands in each cell, so that no part of the stage is left out.
KEYS_TOGETHER = 10
MAX_ROUNDS = 8
CLOCK_SECONDS = 0.5
OWN_SHARE = 0.85  # A page that is slow by itself keeps a processor busy for at least this share of the time.
DRAWN_FRAMES = range(20, 46)
# A game may pause on one of these, and would then ignore every key after it.
PAUSE_KEYS = ("Space", "Enter", "KeyP", "Escape")
REPEATED_PRESSES = 24  # Shared by the keys that the game names.
MOST_REPEATS = 8

Shoot = Callable[[str], Awaitable[None]]


def _second_round_frames(seen: Observations) -> int:
    """As long as the first round took to score, within bounds: what a restart forgot often shows only then."""
    scored = (sample.frame for sample in seen.samples if sample.view.get("score") != seen.start_view["score"])
    return min(max(next(scored, 0), SECOND_ROUND_FRAMES), LONGEST_SECOND_ROUND_FRAMES)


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
        await drive(run, policy, run.frame - tapped_at + _second_round_frames(run.seen), tapped_at)


async def idle_round(run: Run, shoot: Shoot, source: str) -> None:
    await run.wait(TAP_FRAME, paint_last=True)
    await shoot("first-paint.png")
    if not await rounds.start(run):
        return
    await rounds.await_end(run)
    if run.phase != "gameover":
        return
    await rounds.latch(run)
    # Both rounds are left alone, so the first shows how soon a fresh one may end.
    lasted = run.seen.end_frame - run.seen.start_frame
    if await rounds.restart(run, min(SECOND, max(rounds.FRESH_FRAMES, lasted // 8))):
        await run.wait(SECOND_ROUND_FRAMES + (lasted if lasted <= LONGEST_SECOND_ROUND_FRAMES else 0))
        if run.phase == "gameover":
            await _strike(run, _named_keys(source))


def _named_keys(source: str) -> list[str]:
    built = tuple(stem for stem in ("Key", "Digit", "Arrow") if re.search(rf"{stem}[\"'$]", source))
    return [code for code in COMMON_KEYS if code in source or code.startswith(built)]


def _key_groups(named: list[str], chance: random.Random) -> tuple[list[list[str]], list[list[str]]]:
    """The keys to press before the taps, and after them.

    One key can mask another, so each key that the game names is pressed alone: in the untouched round (an undo with
    nothing to undo), and again and again later (a walk off the board). The rest go down in groups.
    """
    keys = chance.sample(COMMON_KEYS, len(COMMON_KEYS))
    others = [code for code in keys if code not in named]
    together = [others[at : at + KEYS_TOGETHER] for at in range(0, len(others), KEYS_TOGETHER)]
    plain = [[code] for code in keys if code in named and code not in PAUSE_KEYS]
    repeats = min(MOST_REPEATS, max(1, REPEATED_PRESSES // max(1, len(plain))))
    # A key that may pause the game is pressed again, to undo that.
    pausing = [[code] for code in PAUSE_KEYS if code in named for _ in range(2)]
    return plain, together + [group for group in plain for _ in range(repeats)] + pausing


async def _strike(run: Run, codes: list[str]) -> None:
    for code in codes:
        await run.key(code, down=True)
    await run.wait(4)
    await run.let_go()


async def _strike_in_play(run: Run, groups: list[list[str]]) -> None:
    for group in groups:
        if not await rounds.resume(run):
            return
        await _strike(run, group)


async def random_input(run: Run, seed: int, source: str) -> None:
    chance, width, height = random.Random(seed), run.stage.width, run.stage.height

    def somewhere_in(cell: int) -> Point:
        row, column = divmod(cell, TAP_COLUMNS)
        return Point((column + chance.random()) * width / TAP_COLUMNS, (row + chance.random()) * height / TAP_ROWS)

    named, cells = _named_keys(source), chance.sample(range(TAP_ROWS * TAP_COLUMNS), TAP_ROWS * TAP_COLUMNS)
    first_keys, last_keys = _key_groups(named, chance)
    await run.wait(SECOND)
    await _strike(run, named)  # On the start screen.
    await _strike_in_play(run, first_keys)
    corners = [Point(x, y) for x in (0, width) for y in (0, height)]
    for number, point in enumerate([*corners, *map(somewhere_in, cells)]):
        if not await rounds.resume(run):
            return
        await run.press(point)
        await run.wait(2)
        if number % 4 == 3:
            run.move(somewhere_in(chance.choice(cells)))
            await run.wait(2)
        elif number >= len(corners):  # A double tap hits the same thing twice, or the game while it is busy.
            await run.release()
            await run.press()
        await run.release()
        await run.wait(chance.randint(1, 10))
    await _strike_in_play(run, last_keys)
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
        if drawn < 5 and own_share < OWN_SHARE:
            starved += 1
            await run.wait(SECOND)  # If the game is slow too, the stepped clock shows it on any machine.
        if attempt - starved == 1:
            run.seen.miss("C", say("The page drew {frames} frames in 500 ms; it must draw 20 to 45.", frames=drawn))
            return
    raise BrowserLost("the machine is too busy to draw a page")
