"""The job that applies a confirmed change, to a stored version or to bare files."""

from functools import partial
from typing import Any, Literal

from pydantic import Field

from generation.runner.outcome import Outcome
from generation.runner.store import Store
from generation.state import Request
from harness.project.files import Files, source_hash
from harness.verdict import SHOTS, Record
from modify.change import Change
from modify.graph import change_game
from modify.proving.asks import asks_after
from modify.proving.proof import Proof
from modify.reported import Reported
from modify.state import ChangeState, History
from studio.accounts.models import User
from studio.games.models import Version
from studio.games.services import NewVersion, lineage, upload_build
from studio.jobs.lease import Lease
from studio.jobs.models import Job
from studio.jobs.services import Terms, start_create, submit

ASKED_IN_WORDS = (Version.Origin.CREATE, Version.Origin.CHANGE, Version.Origin.REMAKE)


class ChangeRequest(Record):
    format: Literal[1] = 1
    files: Files
    change: Change
    base_hash: str = Field("", description="For bare files: the sourceHash that was sent with them.")
    reported: Reported | None = None


def design_of(version: Version) -> str:
    """What a remake starts from. A design only refers to a list in its idea, and an import has no design."""
    return "\n\n".join(filter(None, (version.game.idea, version.design)))


def start_change(
    *, owner: User, base: Version, change: Change, words: str, terms: Terms, reported: Reported | None = None
) -> Job:
    """Queue a change. A big one is a creation from the old design and the new words, in the same game."""
    if change.category == "big-change":
        remake = Request(idea=change.intent, earlier_design=design_of(base), route="code")
        return start_create(owner=owner, request=remake, base_version=base, terms=terms)
    input = ChangeRequest(files=base.files, change=change, reported=reported).model_dump(mode="json")
    return submit(owner=owner, kind="change", input=input, words=words, base_version=base, terms=terms)


def parent_hash(job: Job, request: ChangeRequest) -> str | None:
    """The hash that the files must have: their version's, or the one sent with them if the studio gave it out."""
    if job.base_version:
        return job.base_version.source_hash
    given_out = Version.objects.filter(game__owner=job.owner, source_hash=request.base_hash)
    return request.base_hash if request.base_hash and given_out.exists() else None


def history_of(base: Version | None) -> History:
    """A remake starts the requests afresh. Bare files have no ancestors, so there the asks stand for them."""
    if base is None:
        return History()
    requests = []
    for version in lineage(version=base, viewer=base.game.owner):
        if version.game_id == base.game_id and version.origin in ASKED_IN_WORDS:
            requests.append(version.words)
        if version.origin == Version.Origin.REMAKE:
            break
    if base.origin == Version.Origin.CHANGE and base.base_version_id is None:
        requests += [ask.says for ask in reversed(base.asks) if ask.status != "left_out"]
    return History(design=base.design, requests=list(dict.fromkeys(filter(None, requests)))[::-1], asks=base.asks)


def known_base(job: Job, files: Files) -> Version | None:
    """The job's base, or the version that its owner was given these very files as."""
    return job.base_version or Version.objects.owned_by(job.owner).filter(source_hash=source_hash(files)).last()


def version_from(state: ChangeState, store: Store, details: dict[str, Any]) -> NewVersion:
    assert state.build and state.proof
    return NewVersion(
        build=upload_build(files=state.build.files, judgement=state.build.judgement(store)),
        origin=Version.Origin.CHANGE,
        design=state.history.design,
        details=details,
        asks=asks_after(state),
    )


def shots_of(base: Version | None) -> dict[str, bytes]:
    if base is None:
        return {}
    return {name: base.build.read_evidence(name, jpeg_will_do=True) for name in SHOTS if name in base.evidence_names}


def run_change(lease: Lease) -> Outcome:
    request = ChangeRequest.model_validate(lease.job.input)
    base = known_base(lease.job, request.files)
    before = base.verdict if base else None
    state, outcome = change_game(
        request.files,
        request.change,
        lease.context(base_shots=partial(shots_of, base)),
        parent_hash=parent_hash(lease.job, request),
        history=history_of(base),
        # A verdict of 0.1.0 does not say how often the bot won.
        before=before if before and before.wins.played and before.seed == 1 else None,
        unattended=lease.job.base_version is None,
        reported=request.reported,
    )
    lease.result = {"format": 1, "proof": state.proof and state.proof.model_dump(mode="json")}
    if state.reported:
        lease.result["replays"] = [message.model_dump() for message in state.reported.replays]
    if outcome.succeeded:
        lease.new_version = version_from(state, lease, lease.result)
    return outcome


def proof_of(job: Job) -> Proof | None:
    """None if the job ended before there was anything to show."""
    proof = job.result.get("proof")
    return Proof.model_validate(proof) if proof else None
