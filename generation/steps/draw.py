"""The image model's part in making a game. It draws only for a game that plays, and can never lose that game."""

from collections.abc import Callable

from generation.art.subjects import Subject, subjects_of, with_pictures
from generation.runner.context import Context
from generation.runner.graph import Move
from generation.state import CreationState, Judged
from generation.steps import loop, panel
from generation.steps.decide import final_decision
from harness.messages import HarnessError, Message, say

Run = Callable[[CreationState, Context], Move]
# What a job with a deadline keeps for playing the game once more.
PLAY_SECONDS = 45


def subjects(state: CreationState) -> dict[str, Subject]:
    assert state.build and state.design
    prose = state.design.text if state.route == "code" else ""
    return subjects_of(state.build.files, theme=state.design.theme, design=prose)


def beside_drawing(run: Run) -> Run:
    """A step that follows the first pass of the gates. The pictures are begun as it starts."""

    def begin_and_run(state: CreationState, context: Context) -> Move:
        if context.easel:
            context.easel.begin(subjects(state).values())
        return run(state, context)

    return begin_and_run


def decide_or_draw(state: CreationState, context: Context) -> Move:
    """A game that is accepted gets its pictures, and then comes here again."""
    move = final_decision(state, context)
    if move.edge == "accept" and context.easel and state.drawn is None and subjects(state):
        state.outcome = None
        return Move("draw", say("The game can be played, and now gets its pictures."))
    return move


def put_in_pictures(state: CreationState, context: Context) -> Move:
    plain, wanted, state.drawn = state.build, subjects(state), []
    assert plain
    if not context.easel:  # It was taken away while the job waited for a worker.
        return Move("undrawn", say("No image model is connected."))
    pictures, problems = context.easel.finish(wanted, context.seconds_left() - PLAY_SECONDS)
    state.undrawn = undrawn(list(problems), next(iter(problems.values()))) if problems else None
    if not pictures:
        return Move("undrawn", state.undrawn)
    state.kept, state.files, state.drawn = plain, with_pictures(plain.files, pictures), list(pictures)
    try:
        _, artifacts = loop.judge(state, context)
    except HarnessError as error:
        return Move("undrawn", take_out_pictures(state, error.message))
    if harm := harm_done(state, plain):
        return Move("undrawn", take_out_pictures(state, harm), artifacts)
    note = say("Drawn: {pictures}. {rest}", pictures=", ".join(pictures), rest=state.undrawn or "")
    return Move("looks" if "vision" in state.panel and panel.looks(state) else "drawn", note, artifacts)


def harm_done(state: CreationState, plain: Judged) -> Message | None:
    assert state.build
    if failure := loop.failure_of(state.build, must_win=state.route == "starter"):
        return failure.summary
    before, after = (
        {rule.says for rule in each.verdict.rules if rule.status == "proved"} for each in (plain, state.build)
    )
    return None if before <= after else say("It proves fewer rules.")


def look_at_pictures(state: CreationState, context: Context) -> Move:
    """The looks that were asked for were judged without the pictures, so they are judged again."""
    before = [ask.model_copy() for ask in state.asks]
    panel.look_again(state, context)
    lost = [new.says for old, new in zip(before, state.asks, strict=True) if old.status == "seen" and new.is_missing]
    if not lost:
        return Move("seen")
    state.asks = before
    return Move("undrawn", take_out_pictures(state, say("This was no longer seen: {asks}", asks="; ".join(lost))))


def take_out_pictures(state: CreationState, problem: Message) -> Message:
    assert state.kept
    state.build, state.files, state.drawn = state.kept, state.kept.files, []
    state.undrawn = say(
        "The game did not hold up with the image model's pictures, so it keeps the built-in art. {problem}",
        problem=problem,
    )
    return state.undrawn


def undrawn(keys: list[str], problem: Message) -> Message:
    return say(
        "The image model gave no usable picture for {pictures}, so the built-in art is used there. {problem}",
        pictures=", ".join(keys),
        problem=problem,
    )
