"""The job that applies a confirmed change, to one of our versions or to bare files."""

from typing import Any, Literal

from harness.project import Files, source_hash
from harness.verdict import Record
from modify.change import Change
from modify.graph import change_game
from modify.proof import Proof
from studio.accounts.models import User
from studio.games.models import Version
from studio.games.services import Draft, upload_build
from studio.jobs.attempt import Attempt
from studio.jobs.lifecycle import Ending
from studio.jobs.models import Job
from studio.jobs.services import submit


class ChangeRequest(Record):
    format: Literal[1] = 1
    files: Files
    change: Change


def change_request(files: Files, change: Change) -> dict[str, Any]:
    """A change job's input."""
    return ChangeRequest(files=files, change=change).model_dump(mode="json")


def start_change(*, owner: User, base: Version, change: Change, words: str) -> Job:
    request = change_request(base.files, change)
    return submit(owner=owner, kind="change", input=request, words=words, game=base.game, base_version=base)


def run_change(attempt: Attempt) -> Ending:
    request, base = ChangeRequest.model_validate(attempt.job.input), attempt.job.base_version
    state, outcome = change_game(
        request.files,
        request.change,
        attempt.context(),
        # The job's base becomes the new version's. With none of ours, the base is the source that was sent.
        parent_hash=base.source_hash if base else source_hash(request.files),
        design=base.design if base else "",
    )
    result = {"format": 1, "proof": state.proof and state.proof.model_dump(mode="json")}
    if not (outcome.succeeded and state.build):
        return Ending(outcome, result=result)
    build = upload_build(files=state.build.files, judgement=state.build.judgement(attempt))
    return Ending(outcome, Draft(build=build, origin=Version.Origin.CHANGE, details=result), result)


def proof_of(job: Job) -> Proof | None:
    """None unless a build passed the gates and went on to the assertions."""
    proof = job.result.get("proof")
    return Proof.model_validate(proof) if proof else None
