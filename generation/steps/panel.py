"""The player panel. It advises after the gates have passed, and nothing it does can lose the build that passed."""

from concurrent.futures import ThreadPoolExecutor

from generation.asks import Ask
from generation.llm import ModelError, Role
from generation.prompts import Prompt, render
from generation.replies.listing import show_files
from generation.review.findings import Opinion
from generation.review.soft_check import soft_check
from generation.rules.author import ask_author
from generation.rules.file import UnusableRules, without_rules
from generation.runner.context import Context
from generation.runner.graph import Move
from generation.state import CreationState
from generation.steps import loop
from generation.steps.attempts import take_reply
from generation.steps.best_build import best_build
from generation.steps.rules import add_rules, failure_of_rules
from harness.messages import Message, say
from harness.verdict import SHOTS


def panel_title(state: CreationState) -> Message:
    return say("Writing the rules and asking the player panel") if state.request.panel else say("Writing the rules")


def ask_panel(state: CreationState, context: Context) -> Move:
    """The rules are written while the panel plays, so they add no wait."""
    models, state.rules_asked = context.need_models(), True
    with ThreadPoolExecutor() as threads:
        personas = questions(state, context) if state.request.panel else {}
        asked = {
            name: threads.submit(models.ask_json, role, prompt, Opinion) for name, (role, prompt) in personas.items()
        }
        try:
            added = add_rules(state, ask_author(state, context))
            note = say("Rules written: {count}.", count=len(added))
        except (ModelError, UnusableRules) as error:
            added, note = [], say("No rules could be had. {problem}", problem=error.message)
    for persona, answer in asked.items():
        try:
            state.panel[persona] = answer.result()
        except ModelError as error:
            note = say("{note} A player did not answer. {problem}", note=note, problem=error.message)
    note_looks(state, state.panel.get("vision"))
    if scores := ", ".join(f"{opinion.score:g}/10" for opinion in state.panel.values()):
        note = say("{note} The panel scored it {scores}.", note=note, scores=scores)
    return Move("rules" if added else "fix" if requested_fixes(state) else "keep", note)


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
    # The judge's notes need no eyes, so they count also where the panel could not see the screenshots.
    fixes += [note.detail for note in state.build.verdict.legibility] if state.build and state.request.panel else []
    return fixes + [f"{ask.says} ({ask.reason})" for ask in looks(state) if ask.status == "not_met"]


def polish(state: CreationState, context: Context) -> Move:
    prompt = render(
        "polish",
        brief=state.brief,
        files=show_files(without_rules(state.files)),
        fixes=requested_fixes(state),
        advice=soft_check(state.files),
    )
    attempt = take_reply(state, context.ask("fix", prompt))
    return Move("written", loop.written_note(attempt))


def play_polished(state: CreationState, context: Context) -> Move:
    state.kept, attempt = state.build, state.attempts[-1]
    artifacts: dict[str, bytes] = {}
    if not attempt.failure:
        verdict, artifacts = loop.judge(state, context)
        attempt.step, attempt.failure = state.step, loop.failure_of(state.build) or failure_of_rules(state)
        if best_build(state) is not state.kept:
            state.polished = True
            return Move("passed", loop.gate_count(verdict), artifacts)
    state.build = state.kept
    problem = attempt.failure.summary if attempt.failure else say("It proves fewer rules.")
    return Move(
        "failed", say("The polished game failed, so the one that passed is kept. {problem}", problem=problem), artifacts
    )
