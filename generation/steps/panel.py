"""The player panel. It advises after the gates have passed, and nothing it does can lose the build that passed."""

from concurrent.futures import ThreadPoolExecutor

from generation.llm import ModelError, Role
from generation.prompts import Prompt, render
from generation.replies.listing import show_files
from generation.review.findings import Opinion
from generation.review.soft_check import soft_check
from generation.runner.context import Context
from generation.runner.graph import Move
from generation.state import CreationState
from generation.steps import loop
from generation.steps.attempts import take_reply
from harness.messages import say
from harness.verdict import SHOTS


def ask_panel(state: CreationState, context: Context) -> Move:
    if not state.request.panel:
        return Move("keep", say("The player panel is off."))
    if state.panel:
        return Move("keep", say("The panel has already given its advice."))
    models = context.need_models()
    with ThreadPoolExecutor() as threads:
        asked = {
            persona: threads.submit(models.ask_json, role, prompt, Opinion)
            for persona, (role, prompt) in questions(state, context).items()
        }
    errors = []
    for persona, answer in asked.items():
        try:
            state.panel[persona] = answer.result()
        except ModelError as error:
            errors.append(error)
    if not state.panel:
        raise errors[0]
    scores = ", ".join(f"{opinion.score:g}/10" for opinion in state.panel.values())
    if requested_fixes(state):
        return Move("fix", say("The panel scored it {scores} and asked for a change.", scores=scores))
    return Move("keep", say("The panel scored it {scores}.", scores=scores))


def questions(state: CreationState, context: Context) -> dict[str, tuple[Role, Prompt]]:
    assert state.build and state.design
    shots = [context.store.read(state.build.step, name) for name in SHOTS if name in state.build.artifacts]
    seeing = render("player-vision", idea=state.request.idea).with_images(shots, required=True)
    reading = render("player-text", idea=state.request.idea, design=state.design.text, verdict=state.build.verdict)
    return {"vision": ("player_vision", seeing), "text": ("player_text", reading)}


def requested_fixes(state: CreationState) -> list[str]:
    return [opinion.fix or opinion.notes for opinion in state.panel.values() if opinion.verdict == "fix"]


def polish(state: CreationState, context: Context) -> Move:
    prompt = render(
        "polish",
        brief=state.brief,
        files=show_files(state.files),
        fixes=requested_fixes(state),
        advice=soft_check(state.files),
    )
    attempt = take_reply(state, context.ask("fix", prompt))
    return Move("written", loop.written_note(attempt))


def play_polished(state: CreationState, context: Context) -> Move:
    kept, attempt = state.build, state.attempts[-1]
    artifacts: dict[str, bytes] = {}
    if not attempt.failure:
        verdict, artifacts = loop.judge(state, context)
        attempt.step, attempt.failure = state.step, loop.failure_of(state.build)
    if not attempt.failure:
        state.polished = True
        return Move("passed", loop.gate_count(verdict), artifacts)
    state.build = kept
    note = say("The polished game failed, so the one that passed is kept. {problem}", problem=attempt.failure.summary)
    return Move("failed", note, artifacts)
