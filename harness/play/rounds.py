"""The life of a round, as the contract has it: the start tap, the end, the latch and the restart."""

from harness.messages import say
from harness.play.observations import FRAMES_A_SECOND, to_ms
from harness.play.run import Run, Watch
from harness.verdict import Round

SECOND = FRAMES_A_SECOND
TAP_FRAME = 6  # The same in every run, so that their frames can be compared.
END_FRAMES = 60 * SECOND
LATCH_FRAMES = 3 * SECOND
GUARD_FRAMES = SECOND + 3  # A game may ignore taps for a second after it ends.
FRESH_FRAMES = 20
COUNTDOWN_FRAMES = 15 * SECOND


async def _tap_through(run: Run) -> list[float]:
    """Tap the centre and give the game a moment to leave its phase. Returns the scores that it showed since it did."""
    phase = run.phase
    await run.press(run.centre)
    await run.wait(1)
    views = [run.seen.view]
    await run.wait(1)
    await run.release()
    await run.wait(1)
    await run.wait_while(phase, SECOND)
    return [view["score"] for view in (*views, run.seen.view) if view["phase"] != phase]


async def start(run: Run) -> bool:
    """Show the start screen for a moment, unless that has been done, and tap. False if no round began."""
    seen = run.seen
    await run.wait(TAP_FRAME - run.frame)
    seen.first_view = seen.view
    if run.phase != "ready":
        seen.miss("H", say("The game must start in ready, but it is {phase} before any tap.", phase=str(run.phase)))
    seen.taps_on_release = len(await _tap_through(run)) == 1
    seen.start_view, seen.start_frame = seen.view, run.frame
    if run.phase == "ready":
        seen.miss("H", say("A tap in the centre of the stage did not start the game: it is still ready."))
    return run.phase != "ready"


async def await_end(run: Run) -> None:
    """Give the round its 60 seconds to end, and note how it stands."""
    if run.phase == "playing":
        await run.let_go()
        await run.wait_while("playing", END_FRAMES)
    seen, view = run.seen, run.seen.view
    seen.end_frame = run.frame
    seen.round = Round(
        ended=run.phase == "gameover",
        won=view["won"] if run.phase == "gameover" and isinstance(view.get("won"), bool) else None,
        score=view["score"],
        duration_ms=to_ms(run.frame - TAP_FRAME),
        view=view,
    )


async def latch(run: Run) -> None:
    """Three idle seconds at gameover. What was being held stays held."""
    if not run.seen.taps_on_release:  # A tap under way is finished, unless the game would take that for a new one.
        await run.let_go(held_since=run.frame - 2)
    ended_at = run.frame
    await run.wait_while("gameover", LATCH_FRAMES - 1)
    if run.phase != "gameover":
        seconds = round((run.frame - ended_at) / SECOND, 2)
        run.seen.miss("H", say("The game left gameover after {seconds} s with no new tap.", seconds=seconds))
    await run.wait(1, paint_last=True)


async def wait_until_free(run: Run) -> None:
    last = run.frame + COUNTDOWN_FRAMES
    while run.busy and run.phase == "playing" and run.frame < last:
        await run.step(last - run.frame, watch=Watch(["busy"], 1))


async def play_again(run: Run) -> list[float]:
    """Tap from gameover into play. Returns the scores that the game showed on the way."""
    await run.let_go()
    await run.wait(1)
    scores = await _tap_through(run) if run.phase == "gameover" else [run.seen.view["score"]]
    return scores + await _tap_through(run) if run.phase == "ready" else scores


async def resume(run: Run) -> bool:
    """Get into a round that takes input, starting another if this one is over."""
    if run.phase != "playing":
        await run.let_go()
        await run.wait_while("gameover", GUARD_FRAMES)
        await play_again(run)
    await wait_until_free(run)
    return run.phase == "playing"


async def restart(run: Run, lasts_frames: int = FRESH_FRAMES) -> bool:
    """Check that a tap at gameover gives a fresh round. True if one is under way."""
    seen, ended_with = run.seen, run.seen.view["score"]
    scores = await play_again(run)
    began = (seen.first_view["score"], seen.start_view["score"])
    if not scores or run.phase == "ready":
        seen.miss("H", say("A tap three seconds after gameover did not start a new round."))
        return False
    # A score that is worked out from something which was kept is back at its start for one frame only.
    jumped_back = abs(scores[-1] - ended_with) < min(abs(scores[-1] - score) for score in began)
    if jumped_back or not any(min(began) <= score <= max(began) for score in scores):
        seen.miss(
            "H", say("The new round starts with a score of {score}, not {first}.", score=scores[-1], first=began[0])
        )
    await wait_until_free(run)
    await run.wait_while("playing", lasts_frames)
    if run.phase != "playing":
        seen.miss("H", say("The new round ended at once: reset the timer, the lives and all else that ends a round."))
    return run.phase == "playing"
