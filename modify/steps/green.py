"""After the change: its rules must hold, and so must all that held before."""

from contextlib import suppress
from dataclasses import replace

from generation.asks import settle
from generation.llm import ModelError
from generation.prompts import render
from generation.review.findings import Look
from generation.runner.context import Context
from generation.runner.graph import Move
from generation.runner.outcome import Outcome
from generation.state import Failure
from generation.steps import loop, rules
from harness.messages import Message, say
from harness.project.spec import Sparse
from harness.verdict import SHOTS, Replay, Verdict
from modify.proving.effects import measure_effects
from modify.proving.proof import Proof
from modify.state import ChangeState
from modify.steps.assessing import assess
from modify.steps.red import holds_already, judge_base, stop_as_needless, try_on_base
from modify.steps.replaying import check_mended


class Looks(Sparse):
    looks: list[Look]


def play(state: ChangeState, context: Context) -> Move:
    verdict, artifacts = loop.judge(state, context)
    state.attempts[-1].step = state.step
    if not loop.failure_of(state.build):
        if state.before is None and may_have_lost(verdict):
            judge_base(state, context)
        state.rule_work.must_prove = list(dict.fromkeys([*state.rule_work.must_prove, *owed_rules(state, verdict)]))
        for ask in state.asks:
            if ask.status == "seen":
                ask.end_as("not_checked")
        check_mended(state, context)
        state.proof = assess(state)
    return replace(loop.after_play(state, verdict), artifacts=artifacts)


def may_have_lost(verdict: Verdict) -> bool:
    """If not, the base need not be played to know that nothing was."""
    return not verdict.wins.won or any(rule.status != "proved" for rule in verdict.rules)


def owed_rules(state: ChangeState, verdict: Verdict) -> list[str]:
    """Those that the base proved, and the new ones that cannot go back to their author."""
    work, before = state.rule_work, state.status_on_base
    new = [says for says in state.new_rules if says in work.returned or says not in work.written]
    return [
        rule.says
        for rule in verdict.rules
        if before.get(rule.says) == "proved"
        or (rule.says in new and not before.get(rule.says) == rule.status == "faulty")
    ]


def revise_rules(state: ChangeState, context: Context) -> Move:
    """A corrected rule must fail on the base like any other."""
    files = state.files
    move = rules.revise_rules(state, context)
    if state.files != files:
        try_on_base(state, context)
    return stop_as_needless(state) if holds_already(state) else move


def prove(state: ChangeState, context: Context) -> Move:
    assert state.build, "only a build that passed the gates leads here"
    judge_looks(state, context)
    state.proof = proof = assess(state)
    if objection := proof.objection:
        faults = [check.detail for check in proof.assertions.values() if not check.holds]
        faults += [*(each.detail for each in proof.findings), *map(str, state.unmended)]
        feedback = "\n".join([*dict.fromkeys(faults), *bot_log(state)])
        return loop.fail(state, Failure(stage="proof", summary=objection, feedback=feedback))
    if any(ask.rules for ask in state.orphans):
        with context.play_turn():
            settle(state.orphans, state.build.verdict, loop.failing_frozen(state.orphans, state, context))
    if state.change.mode == "deterministic":
        played = state.build.judgement(context.store)
        replay = Replay.model_validate_json(played.evidence["replay.json"])
        proof.effects = measure_effects(context.judge, state.base, state.change.edits, played.bundle or "", replay)
    state.outcome = Outcome(message=summary(proof))
    return Move("proven", state.outcome.message)


def bot_log(state: ChangeState) -> list[str]:
    assert state.build and state.proof
    return ["The bot's round now:", *state.build.verdict.log] if state.proof.stopped_winning else []


def summary(proof: Proof) -> Message:
    return {
        "proved": say("The change is made, and play shows it."),
        "seen": say("The change is made, and the screenshots show it."),
        "left_out": say("The change is made, but a part of the request was left out."),
    }.get(proof.status, say("The change is made and broke no rule, but its effect is not checked."))


def judge_looks(state: ChangeState, context: Context) -> None:
    """Show the vision persona before and after. A look that was missing stays so until it has been seen."""
    assert state.build
    looks = [ask for ask in state.asks if ask.kind == "look" and ask.status != "left_out"]
    if not (looks and state.shots_step and set(SHOTS) <= set(state.build.artifacts)):
        return
    old, new = ([context.store.read(step, name) for name in SHOTS] for step in (state.shots_step, state.build.step))
    # Whatever a model says of two equal pictures, they show no change.
    if old == new:
        return
    prompt = render("player-change", looks=looks).with_images([*old, *new], required=True)
    with suppress(ModelError):
        answers = {look.ask: look for look in context.need_models().ask_json("player_vision", prompt, Looks).looks}
        for number, ask in enumerate(looks, 1):
            if (look := answers.get(number)) and look.seen is not None:
                ask.end_as("seen") if look.seen else ask.end_as("not_met", look.note or say("The screenshots lack it."))
