"""Carry out a change: its rules go red on the base, and green in the repair loop that creation uses."""

from dataclasses import replace

from generation.runner.context import Context
from generation.runner.graph import END, Graph, Move, Node, run
from generation.runner.outcome import Outcome, Reason
from generation.steps.attempts import begin_attempt
from generation.steps.loop import gave_up_outcome, loop_nodes
from harness.messages import say
from harness.project.files import SPEC_FILE, Files
from harness.project.spec import SpecError, parse_spec
from harness.verdict import Verdict
from modify import rule_edits
from modify.change import Change
from modify.proving.proof import Proof, check_lineage
from modify.reported import Reported
from modify.state import NOT_PROVEN, ChangeState, History
from modify.steps import green, red, replaying, rewriting
from modify.steps.assessing import remarks

MAX_REPAIRS = 3


def edit(state: ChangeState, context: Context) -> Move:
    red.prepare_files(state)
    edited, state.files = state.files, state.base
    begin_attempt(state, edited)
    return Move("edited")


def give_up(state: ChangeState, context: Context) -> Move:
    outcome, failure = gave_up_outcome(state), state.failure
    assert failure
    # What play showed of the change says more than a last repair that did not even build.
    if objection := state.proof and state.proof.objection:
        outcome = Outcome(reason=NOT_PROVEN, message=objection)
    elif state.change.mode == "deterministic":
        outcome.message = say("The game no longer passes with this value. {why}", why=failure.summary)
    elif failure.stage == "extract" and (said := remarks(state)):
        outcome.message = say("The model wrote no code that could be used. It said: {said}", said=" ".join(said))
    state.outcome = outcome
    return Move("stopped", outcome.message)


LOOP: dict[str, Node[ChangeState]] = loop_nodes(passed="prove", gave_up="give_up")
TO_REWRITE = {"red": "rewrite", "no rules": "rewrite", "stopped": END}
GRAPH: Graph[ChangeState] = Graph(
    entries={"deterministic": "edit", "regenerate-module": "read_asks", "recorded": "replay"},
    nodes={
        "edit": Node(say("Replacing the value"), edit, {"edited": "play"}),
        "replay": Node(say("Replaying the play"), replaying.replay, {"replayed": "read_asks", "stopped": END}),
        "read_asks": Node(say("Reading the request"), red.read_asks, {"read": "play_base", "stopped": END}),
        "play_base": Node(say("Playing the game as it is"), red.play_base, {"played": "write_rules"}),
        "write_rules": Node(say("Writing the rules"), red.write_rules, {"weak": "correct_rules", **TO_REWRITE}),
        "correct_rules": Node(say("Revising the rules"), red.correct_rules, TO_REWRITE),
        "rewrite": Node(say("Rewriting"), rewriting.rewrite, {"written": "build", "stopped": END}),
        **LOOP,
        "build": replace(LOOP["build"], run=rewriting.build),
        "play": replace(LOOP["play"], run=green.play),
        "revise_rules": replace(
            LOOP["revise_rules"], run=green.revise_rules, edges={"revised": "build", "stopped": END}
        ),
        "prove": Node(
            say("Proving the change"), green.prove, {"proven": END, "failed": "repair", "gave up": "give_up"}
        ),
        "give_up": Node(say("Keeping the old version"), give_up, {"stopped": END}),
    },
    # The longest path has about 45 steps, with a dispute in every repair.
    step_limit=60,
)


def change_game(
    base: Files,
    change: Change,
    context: Context,
    *,
    parent_hash: str | None,
    history: History | None = None,
    before: Verdict | None = None,
    unattended: bool = False,
    reported: Reported | None = None,
    seed: int = 1,
) -> tuple[ChangeState, Outcome]:
    """Run a checked change that has a mode. If it succeeds, the state's `build` is the new version.

    `before` is the base's verdict on this seed, if one is at hand. It spares a second play of the base.
    """
    if change.mode is None:
        raise ValueError(f"a {change.category} is not applied to the old source")
    state = ChangeState(
        change=change,
        base=base,
        files=base,
        parent_hash=parent_hash,
        history=history or History(),
        before=before,
        unattended=unattended,
        reported=reported,
        asks=change.asks,
        writable=change.writable,
        seed=seed,
        max_repairs=MAX_REPAIRS if change.mode == "regenerate-module" else 0,
    )
    # No repair could mend this one, so it is tried before any model is paid.
    if not (lineage := check_lineage(base, parent_hash)).holds:
        state.proof = Proof(manifest=[], assertions={"lineage": lineage})
        return state, Outcome(reason=NOT_PROVEN, message=lineage.message)
    try:
        parse_spec(base[SPEC_FILE])
    except SpecError as error:
        return state, Outcome(reason=Reason.CONFIG_INVALID, message=error.message)
    entry = "recorded" if reported and reported.play_json else change.mode
    return run(rule_edits.GRAPH if change.mode == "rules" else GRAPH, state, context, entry=entry)
