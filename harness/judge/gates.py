"""The nine gates: plain functions of the play-spec and what the browser saw."""

import json
import operator
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from harness.judge.faults import noted_failures
from harness.judge.forms import ending_problem, skill_problem, what_held
from harness.messages import Message, say
from harness.play.clock import DRAWN_FRAMES
from harness.play.observations import FRAMES_A_SECOND, TAP_FRAME, Run, Runs, Sample, follow, is_number
from harness.project.spec import Assertion, PlaySpec
from harness.verdict import Gate, Letter, Round, RunName

OPENING_FRAMES = 2 * FRAMES_A_SECOND
BRIGHT_PIXELS = 50
FEWEST_SAMPLES = 4
COMPARISONS = {"increased": operator.gt, "decreased": operator.lt, "gte": operator.ge, "lte": operator.le}
NOT_REACHED = Gate(status="skip", message=say("Not judged: the game did not get this far."))


def brief(value: object, limit: int = 120) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text if len(text) <= limit else f"{text[:limit]}…"


def _pass(message: Message) -> Gate:
    return Gate(status="pass", message=message)


def _fail(message: Message, frame: int, run: RunName = "bot") -> Gate:
    return Gate(status="fail", message=message, run=run, frame=frame)


def _first_seed(runs: Runs) -> list[Run]:
    """The runs that every verdict has."""
    return [run for name, run in runs.items() if "-" not in name and name != "rounds"]


def boot(spec: PlaySpec, runs: Runs) -> Gate:
    if not any(run.frame or (run.fault and not run.fault.in_boot) for run in runs.values()):
        return NOT_REACHED
    return _pass(say("The images loaded and init returned."))


def no_errors(spec: PlaySpec, runs: Runs) -> Gate:
    if not all(run.finished for run in _first_seed(runs)):
        return NOT_REACHED
    played = [run for run in runs.values() if run.frame]
    return _pass(
        say("No error in {frames} frames of {runs} runs.", frames=sum(run.frame for run in played), runs=len(played))
    )


def frame_rate(spec: PlaySpec, runs: Runs) -> Gate:
    clock = runs["clock"]
    if not (clock.finished and clock.frames_shown and runs["bot"].round):
        return NOT_REACHED
    if clock.frames_shown not in DRAWN_FRAMES:
        return _pass(say("{frames} frames in 500 ms on a busy machine.", frames=clock.frames_shown))
    return _pass(say("{frames} frames in 500 ms on the real clock.", frames=clock.frames_shown))


def _round_samples(bot: Run) -> list[Sample]:
    samples = [sample for sample in bot.close_samples or bot.samples if sample.frame <= bot.end_frame]
    later = [sample for sample in samples if sample.frame > TAP_FRAME + OPENING_FRAMES]
    return later if bot.end_frame > TAP_FRAME + 2 * OPENING_FRAMES else samples


def draws(spec: PlaySpec, runs: Runs, blank_share: float = 1 / 5, hidden_share: float = 1 / 2) -> Gate:
    if not (runs["bot"].round and (samples := _round_samples(runs["bot"]))):
        return NOT_REACHED
    blank = [sample for sample in samples if sample.flat or sample.bright <= BRIGHT_PIXELS]
    if len(blank) > len(samples) * blank_share:
        seen = say("one flat colour") if blank[0].flat else say("nearly black")
        message = say(
            "The stage is {seen} in {count} of {samples} samples.", seen=seen, count=len(blank), samples=len(samples)
        )
        return _fail(message, blank[0].frame)
    # Between levels an end screen covers the game, or shows it small.
    in_play = [sample for sample in samples if sample.playing] or samples
    for at, path in enumerate(spec.visible):
        sightings = [(sample.frame, thing) for sample in in_play for thing in sample.things[at]]
        if not sightings:
            message = say("visible names {path}, but the view never has it as an x and a y on the stage.", path=path)
            return _fail(message, samples[0].frame)
        hidden = [(frame, thing) for frame, thing in sightings if not thing.stands_out]
        if len(hidden) > len(sightings) * hidden_share:
            frame, thing = hidden[0]
            message = say(
                "{path} cannot be seen where the view says it is in {count} of {samples} samples, first at ({x}, {y}). "
                "Draw it there, over the background and in a colour that stands out.",
                path=path,
                count=len(hidden),
                samples=len(sightings),
                x=thing.x,
                y=thing.y,
            )
            return _fail(message, frame)
    return _pass(
        say("{count} of {samples} samples show a picture.", count=len(samples) - len(blank), samples=len(samples))
    )


def alive(spec: PlaySpec, runs: Runs) -> Gate:
    bot = runs["bot"]
    if not bot.round:
        return NOT_REACHED
    pictures = {
        sample.picture
        for sample in (*bot.samples, *bot.close_samples, *bot.paired_samples)
        if sample.playing and sample.frame <= bot.end_frame
    }
    if len(pictures) < 2:
        return _fail(say("The picture never changes during play: render must draw the current state."), bot.end_frame)
    return _pass(say("{count} different pictures during play.", count=len(pictures)))


def engine(spec: PlaySpec, runs: Runs) -> Gate:
    calls = sorted({call for run in _first_seed(runs) for call in run.calls})
    prefixes = tuple(spec.expected_engine_call_prefixes or [""])
    if matching := [call for call in calls if call.startswith(prefixes)]:
        return _pass(say("The game called {calls}.", calls=", ".join(matching)))
    if not runs["bot"].round:
        return NOT_REACHED
    if calls:
        message = say(
            "The game called {calls}, but nothing that starts with {prefixes}.",
            calls=", ".join(calls),
            prefixes=", ".join(prefixes),
        )
    else:
        message = say("The game never called the engine: use ctx.getEngine() for sound, particles or shake.")
    return _fail(message, runs["bot"].end_frame)


def _paired(bot: Run, idle: Run) -> tuple[int, list[tuple[Sample, Sample]]]:
    """The last frame that both rounds have, and their samples of the frames in which both were playing."""
    last = min(bot.end_frame, idle.end_frame or idle.frame)
    control = {sample.frame: sample for sample in idle.paired_samples or idle.samples if sample.playing}
    return last, [
        (sample, control[sample.frame])
        for sample in bot.paired_samples or bot.samples
        if sample.playing and sample.frame in control and sample.frame <= last
    ]


def input_matters(spec: PlaySpec, runs: Runs) -> Gate:
    bot, idle = runs["bot"], runs["idle"]
    if not (bot.round and (idle.round or idle.samples)):
        return NOT_REACHED
    last, pairs = _paired(bot, idle)
    drawn = next((ours.frame for ours, theirs in pairs if ours.picture != theirs.picture), None)
    if not any(ours.view != theirs.view for ours, theirs in pairs):
        message = say(
            "While both were playing, the view was the same with the bot's {count} inputs as with none.",
            count=sum(TAP_FRAME + 2 < given[0] < last for given in bot.inputs),
        )
    elif drawn is None:
        message = say("Input changes the view but never the picture: draw what the player moves, over the background.")
    else:
        return _pass(
            say("View and picture differ from a round with no input; the picture by frame {frame}.", frame=drawn)
        )
    return _fail(message, last) if idle.round else NOT_REACHED


def _same(first: Any, second: Any) -> bool:
    return bool(first == second) and isinstance(first, bool) == isinstance(second, bool)


def holds(assertion: Assertion, before: Any, after: Any) -> bool:
    if assertion.op == "changed":
        return not _same(before, after)
    if assertion.op == "eq":
        return _same(after, assertion.value)
    other = assertion.value if assertion.op in ("gte", "lte") else before
    return is_number(after) and is_number(other) and COMPARISONS[assertion.op](after, other)


def _progress_problem(spec: PlaySpec, runs: Runs, result: Round) -> Message | None:
    bot, idle = runs["bot"], runs["idle"].round
    held = {at for run in _first_seed(runs) for at, seen in enumerate(run.paths) if seen}
    if missing := [path for at, path in enumerate(spec.export_state) if at not in held]:
        return say("exportState names {paths}, which never held a value in the view.", paths=", ".join(missing))
    if problem := ending_problem(spec, result, idle):
        return problem
    for assertion in spec.assert_after_play:
        before, after = follow(bot.start_view, assertion.path), follow(result.view, assertion.path)
        if not holds(assertion, before, after):
            rule = assertion.op + (f" {brief(assertion.value)}" if assertion.op in ("eq", "gte", "lte") else "")
            return say(
                "The assertion “{path} {rule}” fails: it was {before} at the start and {after} at the end.",
                path=assertion.path,
                rule=rule,
                before=brief(before),
                after=brief(after),
            )
    if spec.form == "open" and idle and all(ours.view == theirs.view for ours, theirs in _paired(bot, runs["idle"])[1]):
        return say("In an open game input must change the view, and the bot's did not.")
    return skill_problem(spec, result, idle) if idle else None


def progress(spec: PlaySpec, runs: Runs) -> Gate:
    bot = runs["bot"]
    if not bot.round:
        return NOT_REACHED
    if problem := _progress_problem(spec, runs, bot.round):
        return _fail(problem, bot.end_frame)
    if not (bot.finished and runs["idle"].finished):
        return NOT_REACHED
    return _pass(what_held(spec, bot, bot.round))


def control(spec: PlaySpec, runs: Runs) -> Gate:
    if not spec.control_check:
        return Gate(status="skip", message=say("The play-spec has no controlCheck."))
    return (
        _pass(say("{path} follows the pointer.", path=spec.control_check.path))
        if runs["control"].finished
        else NOT_REACHED
    )


class GateTest(NamedTuple):
    judge: Callable[[PlaySpec, Runs], Gate]
    # It is announced once these runs have ended, or with None, all. A fault in any run still counts against it.
    needs: tuple[RunName, ...] | None


GATES: dict[str, GateTest] = {
    Letter.BOOT: GateTest(boot, ()),
    Letter.NO_ERRORS: GateTest(no_errors, None),
    Letter.FRAME_RATE: GateTest(frame_rate, ("bot", "idle", "clock")),
    Letter.DRAWS: GateTest(draws, ("bot",)),
    Letter.ALIVE: GateTest(alive, ("bot",)),
    Letter.ENGINE: GateTest(engine, ("bot", "idle", "random", "control", "touch")),
    Letter.INPUT_MATTERS: GateTest(input_matters, ("bot", "idle", "mouse", "touch")),
    Letter.PROGRESS: GateTest(progress, ("bot", "idle", "random", "rounds")),
    Letter.CONTROL: GateTest(control, ("control",)),
}


def find_gates(spec: PlaySpec, runs: Runs, letters: Collection[str]) -> dict[str, list[Gate]]:
    """For each letter, all of its failures, or else its one pass or skip."""
    noted, found = list(noted_failures(spec, runs)), {}
    for letter in letters:
        failures, own = [gate for against, gate in noted if against == letter], GATES[letter].judge(spec, runs)
        # What the first seed's round shows is named before what only a further seed does.
        first = sum(gate.run in {run.name for run in _first_seed(runs)} for gate in failures)
        found[letter] = [*failures[:first], own, *failures[first:]] if own.status == "fail" else failures or [own]
    return found


def drawing_in_doubt(spec: PlaySpec, runs: Runs) -> bool:
    """Whether the samples are too few to judge by, or do not pass by a wide margin."""
    clear = draws(spec, runs, blank_share=0, hidden_share=1 / 3).status == alive(spec, runs).status == "pass"
    return not clear or len(_round_samples(runs["bot"])) < FEWEST_SAMPLES
