"""The job that applies a confirmed change, to a stored version or to bare files."""

from typing import Any, Literal

from pydantic import Field

from generation.runner.outcome import Outcome
from generation.state import Request
from harness.project.files import Files
from harness.verdict import Record
from modify.change import Change
from modify.graph import change_game
from modify.proving.proof import Proof
from studio.accounts.models import User
from studio.games.models import Version
from studio.games.services import Draft, upload_build
from studio.jobs.lease import Lease
from studio.jobs.models import Job
from studio.jobs.services import Terms, start_create, submit


class ChangeRequest(Record):
    format: Literal[1] = 1
    files: Files
    change: Change
    base_hash: str = Field("", description="For bare files: the sourceHash that was sent with them.")


def change_request(files: Files, change: Change, base_hash: str = "") -> dict[str, Any]:
    """A change job's input."""
    return ChangeRequest(files=files, change=change, base_hash=base_hash).model_dump(mode="json")


def design_of(version: Version) -> str:
    """What a remake starts from: the version's design, or for an imported game the words that it came with."""
    return version.design or version.game.idea


def start_change(*, owner: User, base: Version, change: Change, words: str, terms: Terms) -> Job:
    """Queue a change. A big one is a creation from the old design and the new words, in the same game."""
    if change.category == "big-change":
        remake = Request(idea=change.intent, earlier_design=design_of(base), route="code")
        return start_create(owner=owner, request=remake, base_version=base, terms=terms)
    input = change_request(base.files, change)
    return submit(owner=owner, kind="change", input=input, words=words, game=base.game, base_version=base, terms=terms)


def parent_hash(job: Job, request: ChangeRequest) -> str | None:
    """The hash that the files must have: their version's, or the one sent with them if the studio gave it out."""
    if job.base_version:
        return job.base_version.source_hash
    given_out = Version.objects.filter(game__owner=job.owner, source_hash=request.base_hash)
    return request.base_hash if request.base_hash and given_out.exists() else None


def run_change(lease: Lease) -> Outcome:
    request, base = ChangeRequest.model_validate(lease.job.input), lease.job.base_version
    state, outcome = change_game(
        request.files,
        request.change,
        lease.context(),
        parent_hash=parent_hash(lease.job, request),
        design=base.design if base else "",
    )
    lease.result = {"format": 1, "proof": state.proof and state.proof.model_dump(mode="json")}
    if outcome.succeeded and state.build:
        build = upload_build(files=state.build.files, judgement=state.build.judgement(lease))
        lease.draft = Draft(build=build, origin=Version.Origin.CHANGE, details=lease.result)
    return outcome


def proof_of(job: Job) -> Proof | None:
    """None unless a build passed the gates and went on to the assertions."""
    proof = job.result.get("proof")
    return Proof.model_validate(proof) if proof else None
