"""Build, play and repair: the loop that creating a game and changing one share."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import TypeVar

from generation.asks import Ask
from generation.guides import guides_for
from generation.prompts import render
from generation.replies.listing import show_files
from generation.rules.file import rules_of, with_rules, without_rules
from generation.runner.context import Context
from generation.runner.graph import Move, Node
from generation.runner.outcome import Outcome, Reason
from generation.runner.progress import GateJudged, RuleJudged, ShotTaken
from generation.runner.store import BUNDLE
from generation.state import Attempt, Failure, Judged, LoopState
from generation.steps import rules
from generation.steps.attempts import take_reply
from generation.steps.runnable import why_not_runnable
from harness.messages import Message, say
from harness.project.files import RULES_FILE, SPEC_FILE, Files
from harness.project.spec import parse_spec
from harness.project.validate import InvalidGame
from harness.verdict import GATE_NAMES, Stage, Verdict

L = TypeVar("L", bound=LoopState)
Advise = Callable[[Files], list[str]]

MENDING = {
    "extract": say("incomplete files"),
    "validate": say("code that the contract forbids"),
    "build": say("a build error"),
    "play": say("a round that does not run to its end"),
    "rules": say("a rule that does not hold"),
    "proof": say("a change that did not take effect"),
}


def loop_nodes(*, passed: str, gave_up: str, advise: Advise = lambda files: []) -> dict[str, Node[L]]:
    """Enter at "build" once an attempt has begun. `advise` lists what a repair may tidy on its way."""
    failing = {"failed": "repair", "gave up": gave_up}
    return {
        "build": Node(say("Building"), build, {"built": "play", **failing}),
        "play": Node(
            say("Playing"), play, {"passed": passed, "bad rules": "revise_rules", "dropped": "play", **failing}
        ),
        "repair": Node(repair_title, partial(repair, advise=advise), {"written": "build", "disputed": "revise_rules"}),
        "revise_rules": Node(say("Revising the rules"), rules.revise_rules, {"revised": "build"}),
    }


def build(state: LoopState, context: Context) -> Move:
    if failure := state.failure:
        return fail(state, failure)
    try:
        context.judge.build(state.files)
    except InvalidGame as error:
        feedback = "\n".join(map(str, error.problems))
        return fail(state, Failure(stage=error.stage, summary=error.message, feedback=feedback))
    return Move("built")


def play(state: LoopState, context: Context) -> Move:
    verdict, artifacts = judge(state, context)
    state.attempts[-1].step = state.step
    return replace(after_play(state, verdict), artifacts=artifacts)


def after_play(state: LoopState, verdict: Verdict) -> Move:
    """Gates come first. Then rules that are no good go to their author, before the coder hears of broken ones."""
    if failure := failure_of(state.build):
        return fail(state, failure)
    work = state.rule_work
    work.must_prove += [r.says for r in verdict.failed_rules if r.status == "broken" and r.says not in work.must_prove]
    if count := len(rules.to_return(state)) + len(rules.untested_asks(state)):
        return Move(
            "bad rules", say("Rules that prove nothing yet, and go back to their author: {count}.", count=count)
        )
    if dropped := rules.drop_faulty(state):
        return Move("dropped", say("Rules that cannot be run, and are dropped: {count}.", count=len(dropped)))
    if failure := rules.failure_of_rules(state):
        return fail(state, failure)
    return Move("passed", gate_count(verdict))


def judge(state: LoopState, context: Context) -> tuple[Verdict, dict[str, bytes]]:
    """Have the files played. The step that calls this must store the artifacts."""
    with ExitStack() as turn:

        def wait_to_play(stage: Stage) -> None:
            if stage == "play":
                turn.enter_context(context.play_turn())

        judgement = context.judge.judge(
            state.files,
            base=state.base or None,
            seed=state.seed,
            on_stage=wait_to_play,
            on_gate=lambda letter, gate: context.progress(GateJudged(letter, gate)),
            on_rule=lambda rule: context.progress(RuleJudged(rule)),
            on_shot=lambda name, png: context.progress(ShotTaken(name, png)),
        )
        telling = state.rule_work.red
        if telling is None and judgement.verdict.rules and not judgement.verdict.failed_gates:
            telling = failing_frozen(state.asks, state, context)
    artifacts = judgement.evidence | ({BUNDLE: judgement.bundle.encode()} if judgement.bundle else {})
    state.build = Judged(
        step=state.step,
        files=state.files,
        verdict=judgement.verdict,
        artifacts=list(artifacts),
        fails_frozen=telling or [],
    )
    return judgement.verdict, artifacts


def failing_frozen(asks: list[Ask], state: LoopState, context: Context) -> list[str]:
    """Those of the asks' rules that fail on the game frozen after its start. Any other proves nothing."""
    named = [says for ask in asks for says in ask.rules]
    if not named:
        return []
    files = with_rules(state.files, rules_of(state.files).only(named))
    return [rule.says for rule in context.judge.try_rules(files, seed=state.seed, frozen=True) if rule.failed]


def gate_count(verdict: Verdict) -> Message:
    statuses = [gate.status for gate in verdict.gates.values()]
    gates = say(
        "Gates passed: {passed}. Skipped: {skipped}.", passed=statuses.count("pass"), skipped=statuses.count("skip")
    )
    if not verdict.rules:
        return gates
    proved = sum(rule.status == "proved" for rule in verdict.rules)
    return say("{gates} Rules proved: {proved} of {count}.", gates=gates, proved=proved, count=len(verdict.rules))


def failure_of(build: Judged | None, *, must_win: bool = False) -> Failure | None:
    """Why a build is not playable, if it is not. A broken rule leaves it playable."""
    assert build
    verdict = build.verdict
    if gates := verdict.failed_gates:
        first = gates[0]
        summary = say(
            "Gate {letter} ({name}): {detail}",
            letter=first,
            name=GATE_NAMES[first],
            detail=verdict.gates[first].message,
        )
        return Failure(stage=verdict.stage, summary=summary, feedback=verdict.feedback, gates=gates)
    if verdict.problems:
        return Failure(stage=verdict.stage, summary=verdict.problems[0], feedback=verdict.feedback)
    # A game that was brought in may say in its play-spec that it never ends.
    if parse_spec(build.files[SPEC_FILE]).expect_latch and (faults := why_not_runnable(verdict, must_win=must_win)):
        return Failure(stage="play", summary=faults[0], feedback="\n".join(map(str, faults)))
    return None


def fail(state: LoopState, failure: Failure) -> Move:
    """End the attempt. The edge is "failed" while a repair is worth trying, and then "gave up"."""
    state.attempts[-1].failure = failure
    hopeless = state.repairs >= state.max_repairs or is_stuck(state.attempts)
    return Move("gave up" if hopeless else "failed", failure.summary)


def is_stuck(attempts: list[Attempt]) -> bool:
    """The same code failed in the same way before. A refusal that the model has not yet heard of is worth a try."""
    *earlier, last = (
        (attempt.source_hash, attempt.refusals, failure.stage, failure.gates or failure.feedback)
        for attempt in attempts
        if (failure := attempt.failure)
    )
    return last in earlier


def gave_up_outcome(state: LoopState) -> Outcome:
    assert state.failure
    problem = state.failure.summary
    if not state.repairs:
        message = say("The game did not pass its checks. {problem}", problem=problem)
    elif is_stuck(state.attempts):
        message = say("Repairs stopped because the same code failed in the same way again. {problem}", problem=problem)
    else:
        message = say("The game still failed after {count} repairs. {problem}", count=state.repairs, problem=problem)
    return Outcome(reason=Reason.NOT_RUNNABLE, message=message)


def repair_title(state: LoopState) -> Message:
    assert state.failure
    what = MENDING[state.failure.stage]
    if gates := state.failure.gates:
        what = say("gate {letter} ({name})", letter=gates[0], name=GATE_NAMES[gates[0]])
    return say("Repair {number}: mending {what}", number=state.repairs + 1, what=what)


def open_failures(attempts: list[Attempt]) -> list[Attempt]:
    """The last attempt and, if its reply could not be used, those before it that still wait to be mended."""
    found = []
    for attempt in reversed(attempts):
        found.append(attempt)
        if not attempt.failure or attempt.failure.stage != "extract":
            break
    return found


def repair(state: LoopState, context: Context, advise: Advise) -> Move:
    prompt = render(
        "fix",
        brief=state.brief,
        files=show_files(without_rules(state.files)),
        writable=state.writable,
        attempts=[
            attempt for attempt in state.attempts if attempt.failure or attempt.changed not in ([], [RULES_FILE])
        ],
        open_failures=open_failures(state.attempts),
        guides=guides_for(state.brief, state.files),
        advice=advise(state.files),
    )
    reply = context.ask("fix", prompt)
    assert state.failure
    disputed = rules.hear_disputes(state, reply, state.failure)
    state.repairs += 1
    attempt = take_reply(state, reply)
    if disputed:
        # A dispute needs no file.
        attempt.failure = None
        return Move("disputed", say("The coder disputes a rule. {written}", written=written_note(attempt)))
    return Move("written", written_note(attempt))


def written_note(attempt: Attempt) -> Message:
    if not attempt.changed:
        return say("No file changed.")
    return say("Wrote {files}. {explanation}", files=", ".join(attempt.changed), explanation=attempt.explanation)
