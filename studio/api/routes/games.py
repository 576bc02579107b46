from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Router
from ninja.pagination import paginate

from harness.verdict import Verdict
from studio.api.routes.common import EVIDENCE_ROUTE, file_response, file_route, reads, writes
from studio.api.schemas import Ancestor, GameOut, Id, Paging, PublicationOut, SourceOut, VersionDetail, VersionOut
from studio.database.storable import storable
from studio.gallery.models import Listing, Submission
from studio.gallery.publishing import request_publishing, withdraw
from studio.games.models import Game, Version
from studio.games.services import lineage
from studio.web.evidence import evidence_or_404
from studio.web.finding import CreatorRequest, own_game, own_version

router = Router(tags=["games"], by_alias=True)


@router.get("/games", response=reads(list[GameOut]))
@paginate(Paging)
def list_games(request: CreatorRequest, search: str = "") -> QuerySet[Game]:
    """Last changed first. `search` looks for words in the title and the idea."""
    return Game.objects.owned_by(request.user).search(storable(search)).order_by("-updated_at", "-pk")


@router.get("/games/{game_id}", response=reads(GameOut))
def get_game(request: CreatorRequest, game_id: Id) -> Game:
    return own_game(request, game_id)


@router.get("/games/{game_id}/versions", response=reads(list[VersionOut]))
@paginate(Paging)
def list_versions(request: CreatorRequest, game_id: Id) -> QuerySet[Version]:
    """Newest first."""
    return get_game(request, game_id).versions.defer("design", "details").order_by("-number")


@router.get("/versions/{version_id}", response=reads(VersionDetail))
def get_version(request: CreatorRequest, version_id: Id) -> Version:
    return own_version(request, version_id)


@router.get("/versions/{version_id}/source", response=reads(SourceOut))
def get_source(request: CreatorRequest, version_id: Id) -> Version:
    return own_version(request, version_id)


@router.get("/versions/{version_id}/bundle", **file_route("text/javascript"))
def get_bundle(request: CreatorRequest, version_id: Id) -> HttpResponse:
    """The bytes that the bot played."""
    return file_response("bundle.js", own_version(request, version_id).bundle.encode())


@router.get("/versions/{version_id}/verdict", response=reads(Verdict))
def get_verdict(request: CreatorRequest, version_id: Id) -> Verdict:
    return own_version(request, version_id).verdict


@router.get("/versions/{version_id}/evidence/{name}", **EVIDENCE_ROUTE)
def get_evidence(request: CreatorRequest, version_id: Id, name: str) -> HttpResponse:
    """One of the version's `evidenceNames`."""
    return file_response(name, evidence_or_404(own_version(request, version_id).build, name))


@router.get("/versions/{version_id}/lineage", response=reads(list[Ancestor]))
@paginate(Paging)
def list_lineage(request: CreatorRequest, version_id: Id) -> list[Version]:
    """The version and its ancestors, newest first, without deleted games and other creators' drafts."""
    return lineage(version=own_version(request, version_id), viewer=request.user)


@router.post("/versions/{version_id}/publish", response=writes(PublicationOut))
def publish(request: CreatorRequest, version_id: Id) -> dict[str, object]:
    """Ask for the version to be reviewed and published. Asking again pays for no second review."""
    return publication(request, request_publishing(version=own_version(request, version_id), by=request.user))


@router.get("/versions/{version_id}/publish", response=reads(PublicationOut))
def get_publication(request: CreatorRequest, version_id: Id) -> dict[str, object]:
    """How the request to publish stands."""
    return publication(request, asked_for(request, version_id))


@router.delete("/versions/{version_id}/publish", response=writes(PublicationOut))
def unpublish(request: CreatorRequest, version_id: Id) -> dict[str, object]:
    """Withdraw the request, or take the version out of the gallery."""
    submission = asked_for(request, version_id)
    withdraw(submission=submission, by=request.user)
    return publication(request, submission)


def asked_for(request: CreatorRequest, version_id: int) -> Submission:
    requests = Submission.objects.exclude(status=Submission.Status.UNLISTED)
    return get_object_or_404(requests, version=own_version(request, version_id))


def publication(request: CreatorRequest, submission: Submission) -> dict[str, object]:
    listing = Listing.objects.published().filter(version=submission.version_id).first()
    shown = {name: getattr(submission, name) for name in ("version_id", "status", "content_review", "reason")}
    return shown | {"share_url": listing and request.build_absolute_uri(listing.get_absolute_url())}
