"""Rules never cost a creator a playable game: the best build that passed the gates is kept, and labelled truly."""

from dataclasses import replace

from generation.rules.file import rules_of, with_rules
from generation.runner.context import Context
from generation.runner.graph import ERROR, Move, Node
from generation.state import CreationState, Judged
from generation.steps import loop
from generation.steps.rules import drop_faulty
from harness.messages import HarnessError, say
from harness.project.files import RULES_FILE


def best_build(state: CreationState) -> Judged | None:
    """Of the kept build and the last one. One that was tested by today's rules beats one that was not."""

    def is_fit(build: Judged) -> bool:
        dodged = [rule.says for rule in build.verdict.rules if rule.status in ("unreached", "faulty")]
        return not loop.failure_of(build) and (
            build is state.kept or set(dodged).isdisjoint(state.rule_work.must_prove)
        )

    def merit(build: Judged) -> tuple[bool, int, int, int]:
        proved = sum(rule.status == "proved" for rule in build.verdict.rules)
        current = build.files.get(RULES_FILE) == state.files.get(RULES_FILE)
        return current, -len(build.verdict.failed_rules), proved, build.step

    return max((build for build in (state.kept, state.build) if build and is_fit(build)), key=merit, default=None)


def keeping_the_best(node: Node[CreationState]) -> Node[CreationState]:
    """A node of the repair loop that, once a build has passed the gates, falls back on it in place of failing."""

    def run(state: CreationState, context: Context) -> Move:
        state.kept = best_build(state)
        move = node.run(state, context)
        if move.edge == "gave up" and best_build(state):
            return replace(move, edge="fell back")
        return replace(move, edge="proved") if move.edge == "passed" and state.rules_asked else move

    edges = {**node.edges, ERROR: "fall_back"}
    edges |= {"fell back": "fall_back"} if "gave up" in edges else {}
    edges |= {"proved": "look"} if "passed" in edges else {}
    # In a batch the build would be killed for its broken rule, when the fault was the gateway's.
    return Node(node.title, run, edges, lambda state: bool(best_build(state)) and not state.request.unattended)


def fall_back(state: CreationState, context: Context) -> Move:
    """Go back to the best build, and test it by today's rules if it has not been."""
    best = best_build(state)
    assert best
    files = with_rules(best.files, rules_of(state.files))
    state.build, state.files, state.kept = best, files, None
    artifacts: dict[str, bytes] = {}
    try:
        if files != best.files:
            _, artifacts = loop.judge(state, context)
        if not loop.failure_of(state.build) and drop_faulty(state):
            _, artifacts = loop.judge(state, context)
    except HarnessError:
        state.build = best
    if failure := loop.failure_of(state.build):
        # The game is the same, so playing by the rules has found a fault that the gates alone did not.
        held = {rule.says for rule in state.build.verdict.rules if rule.status == "proved"}
        doubted = [ask for ask in state.asks if not held.issuperset(ask.rules)] or [
            ask for ask in state.asks if ask.is_tested
        ]
        for ask in doubted or state.asks:
            ask.end_as(
                "not_met", say("The game failed while this was being tested. {problem}", problem=failure.summary)
            )
        state.build = best
    state.files = state.build.files
    return Move("kept", say("Kept the best build that passed the gates."), artifacts)
