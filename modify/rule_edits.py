"""A change to the rules alone: retire some, add one from a creator's words, or write a game's first ones.

The game stays as it is, so a new rule that it breaks is kept, and the version is labelled by it.
"""

from generation.asks import Ask, settle
from generation.prompts import render
from generation.rules.author import ask_author
from generation.rules.file import UnusableRules
from generation.runner.context import Context
from generation.runner.graph import END, Graph, Move, Node
from generation.runner.outcome import Outcome
from generation.steps import loop, rules
from generation.steps.attempts import begin_attempt
from harness.messages import say
from modify.proving.proof import Proof, check_lineage
from modify.proving.rules import RuleShift
from modify.state import NOT_PROVEN, ChangeState
from modify.steps import red

NO_USABLE_RULE = say("No rule could be written that play can test. Try other words.")


def begin(state: ChangeState, context: Context) -> Move:
    change = state.change
    if change.retire:
        red.prepare_files(state)
        begin_attempt(state, state.files)
        return Move("retired")
    untested = [ask for ask in state.history.asks if ask.is_tested and not ask.rules]
    state.asks = [Ask(says=change.intent, is_new=True)] if change.intent else untested
    return Move("to write", artifacts=red.play_base(state, context).artifacts)


def write_rules(state: ChangeState, context: Context) -> Move:
    task = render("add-rule") if state.change.intent else None
    try:
        written = ask_author(state, context, task=f"{task.fixed} {task.request}" if task else "")
    except UnusableRules as error:
        return red.stop(state, say("No rules could be had. {problem}", problem=error.message))
    if task:
        written.asks = {says: {1} for says in written.asks}
    return Move("written", say("Rules written: {count}.", count=len(rules.add_rules(state, written))))


def finish(state: ChangeState, context: Context) -> Move:
    assert state.build
    verdict, new = state.build.verdict, state.rule_work.written
    if loop.failure_of(state.build):
        state.outcome = loop.gave_up_outcome(state)
        return Move("stopped", state.outcome.message)
    added = [rule for rule in verdict.rules if rule.says in new]
    if not state.change.retire and not any(rule.status in ("proved", "broken") for rule in added):
        had_it = any(ask.rules for ask in state.asks) and not new
        state.outcome = Outcome(
            reason=NOT_PROVEN, message=say("The game has this rule already.") if had_it else NO_USABLE_RULE
        )
        return Move("stopped", state.outcome.message)
    settle(state.asks, verdict, state.build.fails_frozen)
    state.proof = Proof(
        manifest=[],
        assertions={"lineage": check_lineage(state.base, state.parent_hash)},
        asks=state.asks,
        rules=[RuleShift.of(rule, None, is_new=True) for rule in added],
        still_proved=sum(rule.status == "proved" and rule not in added for rule in verdict.rules),
        retired=state.change.retire,
    )
    state.outcome = Outcome(message=loop.gate_count(verdict))
    return Move("done", state.outcome.message)


GRAPH: Graph[ChangeState] = Graph(
    entries={"rules": "read_asks"},
    nodes={
        "read_asks": Node(say("Reading the request"), begin, {"retired": "play", "to write": "write_rules"}),
        "write_rules": Node(say("Writing the rules"), write_rules, {"written": "play", "stopped": END}),
        "play": Node(
            say("Playing"),
            loop.play,
            {"passed": "decide", "gave up": "decide", "bad rules": "revise_rules", "dropped": "play"},
        ),
        "revise_rules": Node(say("Revising the rules"), rules.revise_rules, {"revised": "play"}),
        "decide": Node(say("Deciding"), finish, {"done": END, "stopped": END}),
    },
    step_limit=12,
)
