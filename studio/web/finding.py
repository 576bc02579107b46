"""Finding what a URL names. Another creator's things are not found; admins may read them, but change only their own."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.http import url_has_allowed_host_and_scheme

from studio.accounts.models import User
from studio.games.models import Game, Version
from studio.jobs.models import Job, JobQuerySet, Step


class CreatorRequest(HttpRequest):
    """A request of someone who has signed in, or has sent a key."""

    user: User


def our_path(wanted: str) -> str:
    """A path that a request asks to be sent on to, or "" if it leads out of the studio."""
    return wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None) else ""


def number_in(text: str | None) -> int | None:
    """The id or count that a request spells out, or None if it is no number that a database could hold."""
    return int(text) if text and text.isdecimal() and len(text) < 19 else None


def own_game(request: CreatorRequest, game_id: int) -> Game:
    return get_object_or_404(Game.objects.owned_by(request.user), pk=game_id)


def own_version(request: CreatorRequest, version_id: int) -> Version:
    return get_object_or_404(Version.objects.owned_by(request.user).select_related("game"), pk=version_id)


def readable_version(request: CreatorRequest, version_id: int) -> Version:
    return get_object_or_404(Version.objects.readable_by(request.user).select_related("game"), pk=version_id)


def readable_job(request: CreatorRequest, job_id: int) -> Job:
    return get_object_or_404(Job.objects.readable_by(request.user).light(), pk=job_id)


def own_job(request: CreatorRequest, job_id: int) -> Job:
    return get_object_or_404(request.user.jobs, pk=job_id)


def unsaved_edits(owner: User) -> JobQuerySet:
    """Each game's latest edit by hand, if it has not become a version. Its job holds the only copy of that work."""
    edits = owner.jobs.filter(kind="check", game__deleted_at=None).exclude(base_version=None)
    edits = edits.exclude(placement=Job.Placement.ASIDE)
    later = edits.filter(game=OuterRef("game"), pk__gt=OuterRef("pk"))
    return edits.exclude(status=Job.Status.SUCCEEDED).exclude(Exists(later)).light()


def readable_step(request: CreatorRequest, job_id: int, number: int) -> Step:
    return get_object_or_404(readable_job(request, job_id).steps, number=number)


def page_of(request: HttpRequest, rows: Any, size: int = 25) -> Page:
    """The page that `?page=` names, or the nearest."""
    return Paginator(rows, size).get_page(request.GET.get("page"))
