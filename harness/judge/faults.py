"""Words what the player and the probe noted in a run, and says which gate it counts against."""

from collections.abc import Iterator

from harness.messages import Message, say
from harness.play.observations import Fault, Miss, Run, Runs
from harness.project.spec import PlaySpec
from harness.verdict import Gate, Letter

LEVEL_MISSES = {
    "no levels": say("In a game of levels, the view must start with level 1 and a levelCount from 1 to {most}."),
    "level not won": say("The bot did not win level {level} of {count} in {seconds} s."),
    "last level not won": say(
        "The bot did not win level {level} of {count} in {seconds} s. The last level must end in gameover, "
        "with won: true."
    ),
    "level lost": say("The bot did not win level {level} of {count}: {tries} tries ended without won: true."),
    "skips a level": say("The game went on to level {shown} before level {level} was won."),
    "no next level": say("A tap on the screen before level {level} did not lead back into play."),
    "levels too long": say("The bot was at level {level} of {count} after {minutes} minutes, which is the limit."),
}
MISSES = {
    **{kind: (Letter.PROGRESS, message) for kind, message in LEVEL_MISSES.items()},
    "starts by itself": (Letter.PROGRESS, say("The game must start in ready, but it is {phase} before any tap.")),
    "does not start": (
        Letter.PROGRESS,
        say("A tap in the centre of the stage did not start the game: it is still ready."),
    ),
    "does not end": (Letter.PROGRESS, say("Round {number} had not reached gameover 60 s after the bot let go.")),
    "leaves gameover": (Letter.PROGRESS, say("The game left gameover after {seconds} s with no new tap.")),
    "does not restart": (Letter.PROGRESS, say("A tap three seconds after gameover did not start a new round.")),
    "keeps the score": (Letter.PROGRESS, say("The new round starts with a score of {score}, not {first}.")),
    "ends at once": (
        Letter.PROGRESS,
        say("The new round ended at once: reset the timer, the lives and all else that ends a round."),
    ),
    "lags": (
        Letter.CONTROL,
        say("With the pointer held at x = {x} for {ms} ms, {path} is {value}; it must come within {tolerance} px."),
    ),
    "too short to steer": (Letter.CONTROL, say("No round lasted long enough for {path} to reach the pointer.")),
    "few frames": (Letter.FRAME_RATE, say("The page drew {frames} frames in 500 ms; it must draw 20 to 45.")),
    "differs for real": (
        Letter.INPUT_MATTERS,
        say(
            "The same seed and inputs gave another view when they came as the browser's own events. A game must "
            "depend on nothing but ctx, and keep nothing outside its modules."
        ),
    ),
}


def word_fault(fault: Fault) -> tuple[str, Message]:
    """The gate that it fails, and why."""
    text = fault.text
    match fault.kind:
        case "image":
            advice = say("Use a valid data: URL (in an SVG, set xmlns and write # as %23) or an allowed asset origin.")
            return Letter.BOOT, say("The image {image} did not load. {advice}", image=text, advice=advice)
        case "view":
            return Letter.PROGRESS, say(
                "The view must always have a phase (ready, playing or gameover) and a numeric score."
            )
        case "slow":
            cost, limit = text.split()
            return Letter.FRAME_RATE, say(
                "The game's work stays at {cost} ms a frame; the limit is {limit} ms. Look for a list that "
                "only grows, a loop over all pairs, shadowBlur or a filter.",
                cost=float(cost),
                limit=int(limit),
            )
        case "text":
            return Letter.NO_ERRORS, say("The game drew the text “{text}”.", text=text)
    return Letter.BOOT if fault.in_boot else Letter.NO_ERRORS, {
        "error": say("The game threw {error}", error=text),
        "number": say("In the view, {what}.", what=text),
        "network": say("The game tried to load {address}; a game has no network.", address=text),
        "navigation": say("The game tried to open {address}; a game has no network.", address=text),
        "hang": say("The code hung: look for a loop that never ends."),
        "crash": say("The page crashed twice, most likely for want of memory: look for data that grows without end."),
        "dialog": say("The game opened a dialog; it may only draw on its canvas."),
        "bot error": say("bot.js threw {error}", error=text),
        "bot steps": say("bot.js must return a list of steps. It returned {answer}", answer=text),
        "bot hang": say("bot.js hung: look for a loop that never ends."),
    }[fault.kind]


def _counts(miss: Miss, run: Run, spec: PlaySpec, runs: Runs) -> bool:
    if miss.kind in LEVEL_MISSES:
        return run.name == "bot"  # On a further seed it is a loss, as a lost round is.
    if miss.kind == "does not end" and not (spec.form == "round" and (idle := runs["idle"].round) and idle.ended):
        return False  # Only play ends this game, and a bot that is stuck on a puzzle is no fault of the game's.
    if miss.kind == "keeps the score" and spec.form == "levels":
        return False
    return spec.latches or not run.round or miss.frame < run.end_frame


def noted_failures(spec: PlaySpec, runs: Runs) -> Iterator[tuple[str, Gate]]:
    """Every fault and then every miss, with the letter of its gate."""
    for run in runs.values():
        if run.fault:
            letter, message = word_fault(run.fault)
            yield letter, Gate(status="fail", message=message, run=run.name, frame=run.frame)
    for run in runs.values():
        for miss in run.misses:
            if _counts(miss, run, spec, runs):
                letter, message = MISSES[miss.kind]
                values = {name: say("not a number") if value is None else value for name, value in miss.values.items()}
                message = Message(template=message.template, values=values)
                yield letter, Gate(status="fail", message=message, run=run.name, frame=miss.frame)
