"""Words a failure so that whoever reads it, person or model, can mend the game or the rule."""

import json

from harness.judge.faults import word_fault
from harness.judge.gates import brief
from harness.judge.views import as_changes, cut
from harness.messages import Message, say
from harness.play.loaded import Playable
from harness.play.observations import TAP_FRAME, Fault, Miss, Run, Sample, follow, to_ms
from harness.project.build import GAME_ENTRY, guest_entry, project_code
from harness.project.files import BOT_FILE, RULES_FILE, Files
from harness.project.sourcemap import GAME_URL, SourceMap
from harness.project.validate import source_line
from harness.verdict import GATE_NAMES, Gate, Rule, View

LAST_INPUTS = 6
VIEW_CHARACTERS = 1600
LIST_ITEMS = 4  # A long list must not crowd the rest out of a view.
LOG_LINES = 8
LOG_VIEW_CHARACTERS = 600
SAMPLE_VIEWS = 5
SAMPLE_VIEW_CHARACTERS = 4000


def _view_text(view: View | str, limit: int = VIEW_CHARACTERS) -> str:
    return brief(cut(json.loads(view) if isinstance(view, str) else view, LIST_ITEMS), limit)


def _view_at(run: Run, frame: int) -> View | str:
    if run.round and frame == run.end_frame:
        return run.round.view
    noted: list[Sample | Miss] = [*run.samples, *run.close_samples, *run.paired_samples, *run.misses]
    return next((each.view for each in noted if each.frame == frame and each.view), run.last_view)


def _moment(run: Run, frame: int, before: str | None, view: View | str, after: str | None = None) -> list[Message]:
    if not frame:
        return []
    recent = [given for given in run.inputs if given[0] <= frame][-LAST_INPUTS:]
    inputs = "; ".join(f"frame {at} {' '.join(map(str, rest))}" for at, *rest in recent)
    title, seconds = run.recording(run.seed).title(run.name), round(to_ms(frame) / 1000, 1)
    lines = [
        say(
            "In {run}, on seed {seed}, frame {frame} ({seconds} s).",
            run=title,
            seed=run.seed,
            frame=frame,
            seconds=seconds,
        ),
        say("Last inputs: {inputs}", inputs=inputs or say("none")),
        before and before != view and say("View shortly before: {view}", view=_view_text(before)),
        say("View: {view}", view=_view_text(view)),
        after and say("View half a second later: {view}", view=_view_text(after)),
    ]
    return [line for line in lines if line]


def as_text(explanations: list[list[Message]]) -> str:
    """Each explanation's first line is its heading."""
    return "\n".join("\n  ".join(map(str, lines)) for lines in explanations)


class Explainer:
    def __init__(self, files: Files, game: Playable) -> None:
        self.files, self.game = files, game
        self.maps = {name: SourceMap(files, guest_entry(name), code, name) for name, code in game.guests.items()}
        self.maps[GAME_URL] = SourceMap(files, GAME_ENTRY, game.bundle, GAME_URL)

    def places(self, script: str, stack: str) -> list[Message]:
        return [
            say("at {file}:{line}: {code}", file=name, line=line, code=source_line(self.files, name, line))
            for name, line in (self.maps[script].locate(stack)[:4] if stack else [])
        ]

    def places_of(self, fault: Fault) -> list[Message]:
        return self.places(BOT_FILE if fault.kind == "bot error" else GAME_URL, fault.stack)

    def gate(self, letter: str, gate: Gate, run: Run) -> list[Message]:
        heading = say(
            "Gate {letter} ({name}) failed: {detail}", letter=letter, name=GATE_NAMES[letter], detail=gate.message
        )
        frame = gate.frame or 0
        if run.fault and word_fault(run.fault) == (letter, gate.message):
            return [heading, *self.places_of(run.fault), *_moment(run, frame, run.view_before, run.last_view)]
        return [heading, *_moment(run, frame, None, _view_at(run, frame))]

    def rule(self, rule: Rule, run: Run | None) -> list[Message]:
        heading = {
            "broken": say("The rule “{says}” is broken: {detail}", says=rule.says, detail=rule.message),
            "faulty": say("The rule “{says}” is faulty: {detail}", says=rule.says, detail=rule.message),
            "unreached": say("The rule “{says}” was not reached: {detail}", says=rule.says, detail=rule.message),
        }[rule.status]
        if not (run and (end := run.ending)):
            return [heading]
        moment = _moment(run, end.frame, end.view_before, end.view or run.last_view, end.view_after)
        return [heading, *self.places(RULES_FILE, end.stack), *moment]

    def idle_driver(self, bot: Run) -> list[Message]:
        driver = self.game.spec.driver
        if any(given[1] == "text" for given in bot.inputs) and "setTyping" not in project_code(self.game.bundle):
            return [say("The bot typed, but text reaches a game only after it calls ctx.setTyping(true).")]
        if not (driver and bot.round) or any(TAP_FRAME + 2 < given[0] < bot.end_frame for given in bot.inputs):
            return []
        paths = [path for name, path in driver if name.endswith("_path") and path]
        return [
            say("The {type} driver never acted: it found nothing to use, or the view stayed busy.", type=driver.type),
            *(
                say("At the end {path} was {value}.", path=path, value=brief(follow(bot.round.view, path)))
                for path in paths
            ),
        ]


def _moments(bot: Run, count: int) -> list[tuple[int, View]]:
    """Up to `count` views from within the bot's round, and its last."""
    if not bot.round:
        return []
    samples = [sample for sample in bot.close_samples or bot.samples if sample.frame < bot.end_frame]
    spread = samples[:: len(samples) // (count + 1) + 1][:count]
    return [*((sample.frame, sample.view) for sample in spread), (bot.end_frame, bot.round.view)]


def play_log(bot: Run) -> list[str]:
    """The bot's round in a few lines. After the first, each has what changed."""
    moments = dict(_moments(bot, LOG_LINES))
    return [
        f"{to_ms(frame - TAP_FRAME) / 1000:.1f} s: {_view_text(view, LOG_VIEW_CHARACTERS)}"
        for frame, view in zip(moments, as_changes(list(moments.values())), strict=True)
    ]


def sample_views(bot: Run) -> list[View]:
    return [
        view if len(json.dumps(view)) <= SAMPLE_VIEW_CHARACTERS else cut(view, LIST_ITEMS)
        for _, view in _moments(bot, SAMPLE_VIEWS - 1)
    ]
