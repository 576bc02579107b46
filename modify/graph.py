"""Carry out a change: edit or rewrite, pass the gates in the loop that creation uses, then prove it."""

from pydantic import Field

from generation.prompts import render
from generation.replies.listing import show_files
from generation.rules.file import without_rules
from generation.runner.context import Context
from generation.runner.graph import END, Graph, Move, Node, run
from generation.runner.outcome import Outcome, Reason
from generation.starters.kit import kit
from generation.state import Failure, LoopState
from generation.steps.attempts import begin_attempt, take_reply
from generation.steps.loop import fail, gave_up_outcome, loop_nodes, written_note
from harness.messages import say
from harness.project.files import SPEC_FILE, Files
from harness.project.spec import SpecError, parse_spec
from harness.verdict import Replay
from modify.change import Change
from modify.proving.effects import measure_effects
from modify.proving.proof import Proof, check_lineage, prove_sources
from modify.values.edits import apply_edits

NOT_PROVEN = "change_not_proven"
MAX_REPAIRS = 3


class ChangeState(LoopState):
    change: Change
    parent_hash: str | None = Field(description="On record for the version that the new one will name as its base.")
    design: str = ""
    proof: Proof | None = None


def edit(state: ChangeState, context: Context) -> Move:
    begin_attempt(state, apply_edits(state.base, state.change.edits))
    return Move("edited")


def rewrite(state: ChangeState, context: Context) -> Move:
    change = state.change
    state.files = apply_edits(state.base, change.edits)
    prompt = render(
        "rewrite",
        brief=state.design or "It has no written design; go by its code.",
        files=show_files(without_rules(state.files)),
        writable=change.writable,
        already_set=[edit.id for edit in change.edits],
        intent=change.intent,
    )
    return Move("written", written_note(take_reply(state, context.ask("code", prompt))))


def prove(state: ChangeState, context: Context) -> Move:
    assert state.build, "only a build that passed the gates leads here"
    added_kit = [name for name, text in kit().items() if name not in state.base and state.files.get(name) == text]
    allowed = state.change.model_copy(update={"writable": [*state.change.writable, *added_kit]})
    state.proof = proof = prove_sources(state.base, state.build.files, allowed, state.parent_hash)
    if objection := proof.objection:
        return fail(state, Failure(stage="proof", summary=objection, feedback=str(objection)))
    if state.change.mode == "deterministic":
        played = state.build.judgement(context.store)
        replay = Replay.model_validate_json(played.evidence["replay.json"])
        proof.effects = measure_effects(context.judge, state.base, state.change.edits, played.bundle or "", replay)
    state.outcome = Outcome(message=say("The change passed the gates and its three assertions."))
    return Move("proven", proof.assertions["tookEffect"].message)


def give_up(state: ChangeState, context: Context) -> Move:
    outcome, failure = gave_up_outcome(state), state.failure
    if failure and failure.stage == "proof":
        outcome = Outcome(reason=NOT_PROVEN, message=failure.summary)
    elif failure and state.change.mode == "deterministic":
        outcome.message = say("The game no longer passes with this value. {why}", why=failure.summary)
    state.outcome = outcome
    return Move("stopped", outcome.message)


GRAPH: Graph[ChangeState] = Graph(
    entries={"deterministic": "edit", "regenerate-module": "rewrite"},
    nodes={
        "edit": Node(say("Replacing the value"), edit, {"edited": "play"}),
        "rewrite": Node(say("Rewriting"), rewrite, {"written": "build"}),
        **loop_nodes(passed="prove", gave_up="give_up"),
        "prove": Node(say("Proving the change"), prove, {"proven": END, "failed": "repair", "gave up": "give_up"}),
        "give_up": Node(say("Keeping the old version"), give_up, {"stopped": END}),
    },
    step_limit=30,
)


def change_game(
    base: Files, change: Change, context: Context, *, parent_hash: str | None, design: str = "", seed: int = 1
) -> tuple[ChangeState, Outcome]:
    """Run a checked change that has a mode. If it succeeds, the state's `build` is the new version."""
    if change.mode is None:
        raise ValueError(f"a {change.category} is not applied to the old source")
    state = ChangeState(
        change=change,
        base=base,
        files=base,
        parent_hash=parent_hash,
        design=design,
        brief=f"{design}\n\nThe game is being changed, and this change must stay in it: {change.intent}".strip(),
        writable=change.writable,
        seed=seed,
        max_repairs=0 if change.mode == "deterministic" else MAX_REPAIRS,
    )
    # No repair could mend this one, so it is tried before any model is paid.
    if not (lineage := check_lineage(base, parent_hash)).holds:
        state.proof = Proof(manifest=[], assertions={"lineage": lineage})
        return state, Outcome(reason=NOT_PROVEN, message=lineage.message)
    try:
        parse_spec(base[SPEC_FILE])
    except SpecError as error:
        return state, Outcome(reason=Reason.CONFIG_INVALID, message=error.message)
    return run(GRAPH, state, context, entry=change.mode)
