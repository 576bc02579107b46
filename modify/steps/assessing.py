"""Works out what a build that passed the gates has shown of a change, and what it has lost of its base."""

from generation.asks import Ask, does_not_hold, settle
from generation.starters.kit import kit
from generation.steps.rules import failing_rules
from harness.messages import say
from harness.verdict import Rule, Sighting, Verdict
from modify.proving.proof import Check, Proof, prove_sources
from modify.proving.rules import RuleShift, has_stopped_winning
from modify.state import ChangeState


def assess(state: ChangeState) -> Proof:
    assert state.build
    change, files, verdict, before = state.change, state.build.files, state.build.verdict, state.status_on_base
    added_kit = [name for name, text in kit().items() if name not in state.base and files.get(name) == text]
    allowed = change.model_copy(update={"writable": [*change.writable, *added_kit]})
    proof = prove_sources(state.base, files, allowed, state.parent_hash)
    proof.step = None if proof.objection else state.build.step

    new, failing = state.new_rules, failing_rules(state)
    failing += [rule for rule in verdict.rules if rule.says in new and rule.status != "proved" and rule not in failing]
    proof.rules = [
        RuleShift.of(rule, before.get(rule.says), is_new=rule.says in new)
        for rule in verdict.rules
        if rule.says in new or rule in failing
    ]
    proof.still_proved = sum(rule.status == "proved" and rule.says not in new for rule in verdict.rules)
    proof.retired, proof.restored = change.retire, state.restored
    proof.asks = settled_asks(state, verdict)
    proof.remarks = remarks(state)
    if state.before:
        proof.wins = state.before.wins, verdict.wins
        proof.stopped_winning = has_stopped_winning(*proof.wins) and not change.ends_winning

    lost = [rule for rule in failing if rule.says not in new or before.get(rule.says) == "proved"]
    not_done = [finding_of(rule) for rule in failing if rule not in lost] + [
        Sighting(message=say("“{ask}” is not met. {reason}", ask=ask.says, reason=ask.reason or ""))
        for ask in proof.asks
        if ask.kind == "look" and ask.status == "not_met"
    ]
    not_done += [Sighting(message=message) for message in state.unmended[:1]]
    losses = [*map(finding_of, lost), *([lost_wins(state)] if proof.stopped_winning else [])]
    proof.findings = not_done + losses
    if not_done:
        proof.assertions["tookEffect"] = Check(holds=False, message=not_done[0].message)
    if losses:
        proof.assertions["othersUntouched"] = Check(holds=False, message=losses[0].message)
    return proof


def finding_of(rule: Rule) -> Sighting:
    return Sighting(message=does_not_hold(rule), run=rule.run)


def lost_wins(state: ChangeState) -> Sighting:
    assert state.before
    wins = state.before.wins
    message = say(
        "The bot won {won} of {played} rounds before, and now wins none. The game may be impossible to finish.",
        won=wins.won,
        played=wins.played,
    )
    return Sighting(message=message, run="bot")


def settled_asks(state: ChangeState, verdict: Verdict) -> list[Ask]:
    """An ask is proved if all its rules hold, and one of them did not on the base."""
    asks = [ask.model_copy(update={"is_new": True}, deep=True) for ask in state.asks]
    settle(asks, verdict, state.rule_work.red or [])
    for ask in asks:
        if failing := [rule for rule in verdict.rules if rule.says in ask.rules and rule.status != "proved"]:
            ask.proved_by = []
            ask.end_as("not_met", does_not_hold(failing[0]))
        elif state.unmended and ask.status != "left_out":
            ask.proved_by = []
            ask.end_as("not_met", state.unmended[0])
        elif ask.status == "not_checked" and ask.kind == "look":
            ask.reason = say("No screenshot was found to show it either way.")
        elif ask.status == "not_checked" and ask.rules:
            ask.reason = say("None of its rules failed before the change, so they do not show it.")
        elif ask.status == "not_checked":
            ask.reason = state.why_no_rules or say("No usable rule could be had for it.")
    return asks


def remarks(state: ChangeState) -> list[str]:
    return list(dict.fromkeys(attempt.explanation for attempt in state.attempts if attempt.explanation))
