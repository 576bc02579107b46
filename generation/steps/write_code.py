"""The steps that turn an accepted design into a game: writing its code, perhaps in stages, or playing its starter."""

import math

from generation.guides import guides_for
from generation.prompts import quoted, render
from generation.replies.labels import count_listed
from generation.replies.listing import show_files
from generation.runner.context import Context
from generation.runner.graph import Move
from generation.starters.examples import example, example_bots
from generation.state import CreationState
from generation.steps import loop
from generation.steps.attempts import begin_attempt, take_reply
from harness.messages import Message, say
from harness.project.files import BOT_FILE, SPEC_FILE
from harness.project.spec import Policy

MOST_CODING_CALLS = 4
# The rules, the two players and one repair.
CALLS_AFTER_CODING = 4


def stage_count(state: CreationState) -> int:
    assert state.design
    return max(1, count_listed(state.design.text, "coding stages|编码阶段"))


def whole_brief(state: CreationState) -> str:
    assert state.design
    asked = [ask.says for ask in state.asks if ask.status != "left_out"]
    return f"The idea: {quoted(state.request.idea)}\nWhat must be in it: {quoted(asked)}\n\n{state.design.text}"


def begin_stage(state: CreationState, context: Context) -> None:
    """Say in the brief which of the design's stages are due: several at once, if there are too few calls for them."""
    state.brief, total, first = whole_brief(state), stage_count(state), state.stages_written + 1
    calls = max(1, context.need_models().calls_left - CALLS_AFTER_CODING)
    count = math.ceil(max(total / MOST_CODING_CALLS, (total - state.stages_written) / calls))
    last = state.stages_written = min(total, state.stages_written + count)
    if (first, last) == (1, total):
        return
    due = f"stage {first}" if first == last else f"stages {first} to {last}"
    state.brief += f"\n\nNow being written: {due} of the design's {total} coding stages."
    if last < total:
        state.brief += " The later ones follow in other requests: leave them out, and import nothing of theirs."


def write_code(state: CreationState, context: Context) -> Move:
    design = state.design
    assert design
    state.files = {SPEC_FILE: design.spec.to_json()}
    begin_stage(state, context)
    nearest = example(design.starter)
    prompt = render(
        "code",
        example=show_files(nearest),
        bots=example_bots() if isinstance(design.spec.driver, Policy) and BOT_FILE not in nearest else "",
        guides=guides_for(state.brief, state.files),
        brief=state.brief,
        spec=design.spec,
        polish=state.findings or [],
    )
    return Move("written", loop.written_note(take_reply(state, context.ask("code", prompt))))


def stage_title(state: CreationState) -> Message:
    return say("Coding stage {number} of {count}", number=state.stages_written + 1, count=stage_count(state))


def write_stage(state: CreationState, context: Context) -> Move:
    """More code has more mistakes, so each further stage earns one more repair."""
    begin_stage(state, context)
    state.max_repairs += 1
    prompt = render(
        "stage", brief=state.brief, files=show_files(state.files), guides=guides_for(state.brief, state.files)
    )
    return Move("written", loop.written_note(take_reply(state, context.ask("code", prompt))))


def build(state: CreationState, context: Context) -> Move:
    """Each stage must build before the next is written. Only the whole game is played."""
    move = loop.build(state, context)
    if move.edge != "built":
        return move
    state.brief = whole_brief(state)
    return Move("next stage") if 0 < state.stages_written < stage_count(state) else move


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
