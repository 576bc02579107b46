"""The steps that review a design and apply the decision table."""

from dataclasses import replace

from generation.asks import Ask, lacks_proof, settle, what_is_missing
from generation.llm import UnreadableReply
from generation.review.findings import Finding, worst
from generation.review.reviewer import criticise
from generation.review.table import Facts, decide
from generation.runner.context import Context
from generation.runner.graph import Move
from generation.runner.outcome import Halt, Outcome, Reason
from generation.runner.store import BUNDLE
from generation.state import CreationState, Proposal
from generation.steps import loop
from generation.steps.attempts import begin_attempt
from harness.messages import Message, in_a_row, say
from harness.project.files import checksum

NOT_REVIEWED = say("Not reviewed: no model is configured.")


def review(state: CreationState, context: Context) -> Move:
    assert state.design
    note, state.asks = NOT_REVIEWED, [ask.model_copy() for ask in state.design.asks]
    if context.models:
        try:
            criticism = criticise(context.models, state.request.idea, state.design)
        except UnreadableReply as error:
            message = say("The design could not be reviewed. {problem}", problem=error.message)
            raise Halt(Outcome(reason=Reason.REVIEW_UNREADABLE, message=message, infra=True)) from error
        state.findings = criticism.findings + repeats(state)
        add_unlisted(state, criticism.unlisted)
        note = say("Findings: {count}.", count=len(state.findings))
    if worst(state.findings or []) != "P0":
        state.duplicate_of = context.claim_design(state.design)
    return Move("reviewed", note)


def add_unlisted(state: CreationState, unlisted: list[str]) -> None:
    """The coder can still build what the designer overlooked. A starter cannot."""
    listed = {"", *(ask.says for ask in state.asks)}
    for says in dict.fromkeys(says.strip() for says in unlisted if says.strip() not in listed):
        state.asks.append(ask := Ask(says=says))
        if state.route == "starter":
            ask.end_as("left_out", say("The starter's settings do not cover it."))


def repeats(state: CreationState) -> list[Finding]:
    assert state.design
    banned = {entry.strip().casefold() for entry in state.request.banned}
    return [
        Finding(severity="P1", issue=f'"{text}" is among the titles and themes not to repeat.', suggestion="Vary it.")
        for text in (state.design.title, state.design.theme)
        if text.casefold() in banned
    ]


def design_facts(state: CreationState) -> Facts:
    return Facts(
        invalid=state.invalid is not None,
        worst_finding=worst(state.findings or []),
        duplicate=state.duplicate_of is not None,
    )


def triage(state: CreationState, context: Context) -> Move:
    """The table's rows on the design, before anything costly is done."""
    decision, reason = decide(design_facts(state), state.round)
    if reason is None:
        return Move(f"to {state.route}")
    objection = objection_to_design(state, reason)
    if decision == "kill":
        state.outcome = Outcome(reason=reason, message=objection)
        return Move("kill", objection)
    state.reworked = state.invalid or criticised(state)
    state.round, state.design, state.invalid, state.findings, state.files = 1, None, None, None, {}
    return Move(f"rework {state.route}", objection)


def criticised(state: CreationState) -> Proposal:
    assert state.design and state.findings
    objections = [f"{finding.severity}: {finding.issue} {finding.suggestion}".strip() for finding in state.findings]
    return Proposal(text=state.design.text, objections=objections, design=state.design, findings=state.findings)


def objection_to_design(state: CreationState, reason: str) -> Message:
    if state.invalid:
        return say("The model's design could not be used. {problem}", problem=" ".join(state.invalid.objections))
    if reason == Reason.NEAR_DUPLICATE:
        return say("It is nearly the same game as {title}.", title=state.duplicate_of or "")
    findings = state.findings or []
    issues = " ".join(finding.issue for finding in findings if finding.severity == worst(findings))
    if reason == Reason.UNSAFE_PROMPT:
        return say("The review found the idea unsafe or unfit for young players: {issues}", issues=issues)
    return say("The review sent the design back: {issues}", issues=issues)


def final_decision(state: CreationState, context: Context) -> Move:
    """The whole table, now that the game has been played."""
    build = state.build
    runnable = is_runnable(state)
    if build and runnable:
        settle(state.asks, build.verdict, build.fails_frozen)
    unproved = bool(build and (build.verdict.failed_rules or lacks_proof(build.verdict)))
    unmet = unproved or any(ask.status == "not_met" for ask in state.asks)
    stored = build and BUNDLE in build.artifacts and context.store.read(build.step, BUNDLE)
    swapped = bool(
        build
        and build.verdict.checksum
        and checksum((stored or b"").decode(errors="replace")) != build.verdict.checksum
    )
    facts = replace(
        design_facts(state),
        fault=Reason.CHECKSUM_MISMATCH if swapped else None,
        not_runnable=not runnable,
        unmet_in_batch=state.request.unattended and unmet,
    )
    missing = what_is_missing(build.verdict, state.asks) if build and runnable else []
    decision, reason = decide(facts, state.round)
    if decision == "accept":
        short = say("The game can be played, but it is not all that was asked for.")
        state.outcome = Outcome(message=short if missing else say("The game passed its checks."))
        return Move("accept")
    if decision == "kill":
        state.outcome = (
            Outcome(reason=reason, message=in_a_row(missing[:5])) if runnable else loop.gave_up_outcome(state)
        )
        return Move("kill", state.outcome.message)
    assert build
    # The run stops here, and when it is run again the edge leads to a fresh play of the same files.
    begin_attempt(state, build.files)
    state.outcome = Outcome(reason=reason, message=say("The stored bundle is not the one that was played."), infra=True)
    return Move(f"infra {state.route}", state.outcome.message)


def is_runnable(state: CreationState) -> bool:
    return state.build is not None and not loop.failure_of(state.build, must_win=state.route == "starter")
