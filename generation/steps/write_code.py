"""The steps that turn an accepted design into a game: writing its code, or playing its starter."""

from generation.prompts import quoted, render
from generation.replies.listing import show_files
from generation.runner.context import Context
from generation.runner.graph import Move
from generation.starters.examples import example, example_bots
from generation.state import CreationState
from generation.steps import loop
from generation.steps.attempts import begin_attempt, take_reply
from harness.project.files import SPEC_FILE
from harness.project.spec import Policy


def write_code(state: CreationState, context: Context) -> Move:
    design = state.design
    assert design
    asked = [ask.says for ask in state.asks if ask.status != "left_out"]
    state.brief = f"The idea: {quoted(state.request.idea)}\nWhat must be in it: {quoted(asked)}\n\n{design.text}"
    state.files = {SPEC_FILE: design.spec.to_json()}
    prompt = render(
        "code",
        bots=example_bots(besides=design.starter) if isinstance(design.spec.driver, Policy) else "",
        example=show_files(example(design.starter)),
        brief=state.brief,
        spec=design.spec,
        polish=state.findings or [],
    )
    return Move("written", loop.written_note(take_reply(state, context.ask("code", prompt))))


def play_starter(state: CreationState, context: Context) -> Move:
    """There is no code to repair, so a failure earns one more play, in case the machine was at fault."""
    attempt = begin_attempt(state, state.files)
    verdict, artifacts = loop.judge(state, context)
    attempt.failure = loop.failure_of(state.build, must_win=True)
    if not attempt.failure:
        return Move("passed", loop.gate_count(verdict), artifacts)
    failures = sum(attempt.failure is not None for attempt in state.attempts)
    again = failures == 1 and len(state.attempts) < state.request.max_starter_plays
    return Move("failed" if again else "gave up", attempt.failure.summary, artifacts)
