from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Router
from ninja.pagination import paginate

from harness.verdict import Verdict
from studio.api.errors import ErrorBody
from studio.api.routes.common import (
    EVIDENCE_ROUTE,
    READ_ERRORS,
    WRITE_ERRORS,
    KeyedRequest,
    evidence_response,
    file_response,
    file_route,
    own_version,
)
from studio.api.schemas import Ancestor, GameOut, Id, Paging, PublicationOut, SourceOut, VersionDetail, VersionOut
from studio.gallery.models import Listing, Submission
from studio.gallery.publishing import request_publishing, withdraw
from studio.games.models import Game, Version
from studio.games.services import lineage
from studio.storable import storable

router = Router(tags=["games"], by_alias=True)


@router.get("/games", response={200: list[GameOut], READ_ERRORS: ErrorBody})
@paginate(Paging)
def list_games(request: KeyedRequest, search: str = "") -> QuerySet[Game]:
    """Last changed first. `search` looks for words in the title and the idea."""
    return Game.objects.owned_by(request.auth).search(storable(search)).order_by("-updated_at", "-pk")


@router.get("/games/{game_id}", response={200: GameOut, READ_ERRORS: ErrorBody})
def get_game(request: KeyedRequest, game_id: Id) -> Game:
    return get_object_or_404(Game.objects.owned_by(request.auth), pk=game_id)


@router.get("/games/{game_id}/versions", response={200: list[VersionOut], READ_ERRORS: ErrorBody})
@paginate(Paging)
def list_versions(request: KeyedRequest, game_id: Id) -> QuerySet[Version]:
    """Newest first."""
    return get_game(request, game_id).versions.defer("design", "details").order_by("-number")


@router.get("/versions/{version_id}", response={200: VersionDetail, READ_ERRORS: ErrorBody})
def get_version(request: KeyedRequest, version_id: Id) -> Version:
    return own_version(request, version_id)


@router.get("/versions/{version_id}/source", response={200: SourceOut, READ_ERRORS: ErrorBody})
def get_source(request: KeyedRequest, version_id: Id) -> Version:
    return own_version(request, version_id)


@router.get("/versions/{version_id}/bundle", **file_route("text/javascript"))
def get_bundle(request: KeyedRequest, version_id: Id) -> HttpResponse:
    """The bytes that the bot played."""
    return file_response("bundle.js", own_version(request, version_id).bundle.encode())


@router.get("/versions/{version_id}/verdict", response={200: Verdict, READ_ERRORS: ErrorBody})
def get_verdict(request: KeyedRequest, version_id: Id) -> Verdict:
    return own_version(request, version_id).verdict


@router.get("/versions/{version_id}/evidence/{name}", **EVIDENCE_ROUTE)
def get_evidence(request: KeyedRequest, version_id: Id, name: str) -> HttpResponse:
    """One of the version's `evidenceNames`."""
    return evidence_response(own_version(request, version_id), name)


@router.get("/versions/{version_id}/lineage", response={200: list[Ancestor], READ_ERRORS: ErrorBody})
@paginate(Paging)
def list_lineage(request: KeyedRequest, version_id: Id) -> list[Version]:
    """The version and its ancestors, newest first, without deleted games and other creators' drafts."""
    return lineage(version=own_version(request, version_id), viewer=request.auth)


@router.post("/versions/{version_id}/publish", response={200: PublicationOut, WRITE_ERRORS: ErrorBody})
def publish(request: KeyedRequest, version_id: Id) -> dict[str, object]:
    """Ask for the version to be reviewed and published. Asking again pays for no second review."""
    return publication(request, request_publishing(version=own_version(request, version_id), by=request.auth))


@router.get("/versions/{version_id}/publish", response={200: PublicationOut, READ_ERRORS: ErrorBody})
def get_publication(request: KeyedRequest, version_id: Id) -> dict[str, object]:
    """How the request to publish stands."""
    return publication(request, asked_for(request, version_id))


@router.delete("/versions/{version_id}/publish", response={200: PublicationOut, WRITE_ERRORS: ErrorBody})
def unpublish(request: KeyedRequest, version_id: Id) -> dict[str, object]:
    """Withdraw the request, or take the version out of the gallery."""
    submission = asked_for(request, version_id)
    withdraw(submission=submission, by=request.auth)
    return publication(request, submission)


def asked_for(request: KeyedRequest, version_id: int) -> Submission:
    requests = Submission.objects.exclude(status=Submission.Status.UNLISTED)
    return get_object_or_404(requests, version=own_version(request, version_id))


def publication(request: KeyedRequest, submission: Submission) -> dict[str, object]:
    listing = Listing.objects.published().filter(version=submission.version_id).first()
    shown = {name: getattr(submission, name) for name in ("version_id", "status", "content_review", "reason")}
    return shown | {"share_url": listing and request.build_absolute_uri(listing.get_absolute_url())}
