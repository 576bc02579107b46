"""The gallery and the share links are public. They show a game's published version and nothing else of it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from harness.verdict import SHOTS
from studio.gallery import completion
from studio.gallery.models import Listing
from studio.gallery.publishing import request_publishing
from studio.games.models import Build, Version
from studio.refusals import Refused
from studio.storable import storable
from studio.web.sandbox import game_response
from studio.web.wording import translate

PAGE_SIZE = 20
THUMBNAIL = SHOTS[1]


def published(slug: str) -> Listing:
    return get_object_or_404(Listing.objects.published().select_related("game"), slug=slug)


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    words, newest = storable(request.GET.get("q", "")).strip()[:200], request.GET.get("order") == "new"
    listings = Listing.objects.published().filter(title__icontains=words) if words else Listing.objects.published()
    listings = listings.order_by("-published_at") if newest else listings.ranked()
    page = Paginator(listings, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "gallery/index.html", {"page": page, "words": words, "newest": newest})


@require_safe
def game(request: HttpRequest, slug: str) -> HttpResponse:
    listing = published(slug)
    context = {
        "listing": listing,
        "is_own": listing.game.owner_id == request.user.pk,
        "more": Listing.objects.published().ranked().exclude(pk=listing.pk)[:4],
    }
    return render(request, "gallery/game.html", context)


@require_safe
@cache_control(no_cache=True)
def play(request: HttpRequest, slug: str) -> HttpResponse:
    listing = published(slug)
    return game_response(Build.objects.only("bundle").get(versions=listing.version_id).bundle, title=listing.title)


@require_safe
@cache_control(max_age=300)
def thumbnail(request: HttpRequest, slug: str) -> HttpResponse:
    build = Build.objects.only("evidence_folder", "evidence_names").get(versions=published(slug).version_id)
    try:
        return HttpResponse(build.read_evidence(THUMBNAIL), content_type="image/png")
    except FileNotFoundError:
        raise Http404 from None


@require_POST
def start_round(request: HttpRequest, slug: str) -> HttpResponse:
    """Only the public page calls this, so previews, replays and the bot never count; nor does the game's creator."""
    listing = published(slug)
    # A page that was opened before another version was approved is still playing the old one.
    counts = listing.game.owner_id != request.user.pk and request.POST.get("version") == str(listing.version_id)
    token = completion.start_round(listing=listing, visitor=completion.visitor_of(request)) if counts else None
    return JsonResponse({"token": token})


@require_POST
def finish_round(request: HttpRequest, slug: str) -> HttpResponse:
    completion.finish_round(listing=published(slug), token=storable(request.POST.get("token", "")))
    return HttpResponse(status=204)


@login_required
@require_POST
def publish(request: HttpRequest, version_id: int) -> HttpResponse:
    version = get_object_or_404(Version, pk=version_id, game__owner=request.user, game__deleted_at=None)
    try:
        submission = request_publishing(version=version, by=version.game.owner)
    except Refused as refusal:
        messages.error(request, translate(refusal.message))
    else:
        if submission.is_open:
            messages.success(request, gettext("Sent for review. It will be in the gallery once it is approved."))
    return redirect(reverse("web:game", args=[version.game_id], query={"version": version.pk}))
