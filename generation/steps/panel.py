"""The player panel. It advises after the gates have passed, and nothing it does can lose the build that passed."""

from concurrent.futures import ThreadPoolExecutor

from generation.asks import Ask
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
    note_looks(state, state.panel.get("vision"))
    scores = ", ".join(f"{opinion.score:g}/10" for opinion in state.panel.values())
    if requested_fixes(state):
        return Move("fix", say("The panel scored it {scores} and asked for a change.", scores=scores))
    return Move("keep", say("The panel scored it {scores}.", scores=scores))


def questions(state: CreationState, context: Context) -> dict[str, tuple[Role, Prompt]]:
    assert state.build and state.design
    reading = render("player-text", idea=state.request.idea, design=state.design.text, verdict=state.build.verdict)
    return {"vision": ("player_vision", vision_question(state, context)), "text": ("player_text", reading)}


def vision_question(state: CreationState, context: Context) -> Prompt:
    assert state.build
    shots = [context.store.read(state.build.step, name) for name in SHOTS if name in state.build.artifacts]
    return render("player-vision", idea=state.request.idea, looks=looks(state)).with_images(shots, required=True)


def looks(state: CreationState) -> list[Ask]:
    return [ask for ask in state.asks if ask.kind == "look" and ask.status != "left_out"]


def note_looks(state: CreationState, opinion: Opinion | None) -> None:
    """A look is seen only in the build that is kept. One that was missing stays so until it has been seen."""
    assert state.build
    state.looked_at = state.build.verdict.checksum
    answers = {look.ask: look for look in opinion.looks} if opinion else {}
    for number, ask in enumerate(looks(state), 1):
        if (look := answers.get(number)) and look.seen is not None:
            ask.end_as("seen") if look.seen else ask.end_as("not_met", look.note or say("The screenshots lack it."))
        elif ask.status == "seen":
            ask.end_as("not_checked")


def look_again(state: CreationState, context: Context) -> Move:
    """Ask the vision persona about the looks, if the game has changed since it saw them."""
    assert state.build
    if "vision" in state.panel and looks(state) and state.looked_at != state.build.verdict.checksum:
        try:
            opinion = context.need_models().ask_json("player_vision", vision_question(state, context), Opinion)
        except ModelError:
            opinion = None
        note_looks(state, opinion)
    return Move("fix" if requested_fixes(state) and not state.polished else "keep")


def requested_fixes(state: CreationState) -> list[str]:
    fixes = [opinion.fix or opinion.notes for opinion in state.panel.values() if opinion.verdict == "fix"]
    return fixes + [f"{ask.says} ({ask.reason})" for ask in looks(state) if ask.status == "not_met"]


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
