"""The two kinds of job that make a version from scratch: an idea, and files that a person brings."""

from typing import Any

from generation.create import create_game
from generation.report import make_report
from generation.runner.context import Context
from generation.runner.graph import END, Graph, Move, Node, run
from generation.runner.outcome import Outcome, Reason
from generation.state import LoopState, Request
from generation.steps import loop
from harness.messages import say
from modify.proving.proof import compare_play, prove_remake
from modify.state import NOT_PROVEN
from studio.games.models import Version
from studio.games.services import NewVersion, upload_build
from studio.jobs.lease import Lease
from studio.judging import require_browser


def run_create(lease: Lease, **context_options: Any) -> Outcome:
    job = lease.job
    context = lease.context(**context_options)
    if context.models:
        # No model is paid for a game that could not be played.
        require_browser()
    state, outcome = create_game(
        Request.model_validate(job.input).model_copy(update={"trace_id": job.trace_id}), context
    )
    design, base = state.design, job.base_version
    lease.result = {
        "format": 1,
        "title": design and design.title,
        "theme": design and design.theme,
        "starter": design and design.starter,
        "route": state.route,
        "withoutModel": state.without_model,
        "fitsIdea": state.fits_idea,
    }
    if outcome.succeeded and base and state.build:
        proof = prove_remake(base.files, base.verdict, state.build.files, state.build.verdict)
        proof.asks = state.asks
        lease.result["proof"] = proof.model_dump(mode="json")
        if proof.objection:
            outcome = Outcome(reason=NOT_PROVEN, message=proof.objection)
    report = make_report(state, outcome, context.models.calls if context.models else [])
    lease.result["report"] = report.model_dump(mode="json")
    if not outcome.succeeded:
        return outcome
    assert design and state.build
    lease.new_version = NewVersion(
        build=upload_build(files=state.build.files, judgement=state.build.judgement(lease)),
        origin=Version.Origin.REMAKE if base else Version.Origin.CREATE,
        title=design.title,
        design=design.text,
        details=lease.result,
        asks=state.asks,
    )
    return outcome


def play_as_given(state: LoopState, context: Context) -> Move:
    verdict, artifacts = loop.judge(state, context)
    if failure := loop.failure_of(state.build):
        message = say("The game did not pass its checks. {problem}", problem=failure.summary)
        state.outcome = Outcome(reason=Reason.NOT_RUNNABLE, message=message)
        return Move("failed", failure.summary, artifacts)
    state.outcome = Outcome(message=loop.gate_count(verdict))
    return Move("passed", state.outcome.message, artifacts)


CHECK_GRAPH: Graph[LoopState] = Graph(
    entries={"files": "play"},
    nodes={"play": Node(say("Building and playing"), play_as_given, {"passed": END, "failed": END})},
    step_limit=1,
)


def run_check(lease: Lease) -> Outcome:
    job = lease.job
    given = LoopState(files=job.input["files"], base=job.base_version.files if job.base_version else {})
    state, outcome = run(CHECK_GRAPH, given, lease.context(), entry="files")
    if outcome.succeeded and state.build:
        if base := job.base_version:
            lost = compare_play(base.files, base.verdict, state.files, state.build.verdict)
            lease.result = {"format": 1, "proof": lost.model_dump(mode="json")}
        build = upload_build(files=state.files, judgement=state.build.judgement(lease))
        origin = Version.Origin.EDIT if base else Version.Origin.IMPORT
        lease.new_version = NewVersion(build=build, origin=origin, details=lease.result)
    return outcome
