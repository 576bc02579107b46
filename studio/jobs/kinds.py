"""The two kinds of job that make a version from scratch: an idea, and files that a person brings."""

from typing import Any

from generation.create import create_game
from generation.runner.context import Context
from generation.runner.graph import END, Graph, Move, Node, run
from generation.runner.outcome import Outcome, Reason
from generation.state import LoopState, Request
from generation.steps import loop
from harness.messages import say
from modify.graph import NOT_PROVEN
from studio.changes.remakes import remake_proof
from studio.games.models import Version
from studio.games.services import Draft, upload_build
from studio.jobs.attempt import Attempt
from studio.jobs.lifecycle import Ending
from studio.judging import require_browser


def run_create(attempt: Attempt, **context_options: Any) -> Ending:
    job = attempt.job
    context = attempt.context(**context_options)
    if context.models:
        # No model is paid for a game that could not be played.
        require_browser()
    creation = create_game(Request.model_validate(job.input).model_copy(update={"trace_id": job.trace_id}), context)
    state, design = creation.state, creation.state.design
    result: dict[str, Any] = {
        "format": 1,
        "title": design and design.title,
        "theme": design and design.theme,
        "starter": design and design.starter,
        "route": state.route,
        "withoutModel": state.without_model,
        "fitsIdea": state.fits_idea,
        "report": creation.report.model_dump(mode="json"),
    }
    if not creation.outcome.succeeded:
        return Ending(creation.outcome, result=result)
    assert design and creation.judgement
    if job.base_version:
        proof = remake_proof(job.base_version, state.request, creation.files)
        result["proof"] = proof.model_dump(mode="json")
        if proof.objection:
            return Ending(Outcome(reason=NOT_PROVEN, message=proof.objection), result=result)
    draft = Draft(
        build=upload_build(files=creation.files, judgement=creation.judgement),
        origin=Version.Origin.REMAKE if job.base_version_id else Version.Origin.CREATE,
        title=design.title,
        design=design.text,
        details=result,
    )
    return Ending(creation.outcome, draft, result)


def play_as_given(state: LoopState, context: Context) -> Move:
    verdict, artifacts = loop.judge(state, context)
    if failure := loop.failure_of(verdict, must_run=False):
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


def run_check(attempt: Attempt) -> Ending:
    job = attempt.job
    state, outcome = run(CHECK_GRAPH, LoopState(files=job.input["files"]), attempt.context(), entry="files")
    if not (outcome.succeeded and state.build):
        return Ending(outcome)
    build = upload_build(files=state.files, judgement=state.build.judgement(attempt))
    return Ending(
        outcome, Draft(build=build, origin=Version.Origin.EDIT if job.base_version_id else Version.Origin.IMPORT)
    )
