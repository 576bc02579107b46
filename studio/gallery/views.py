"""The gallery's list and its counting of rounds, which are public, and a creator's requests to be in it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from studio.database.search import containing
from studio.database.storable import storable
from studio.gallery import completion, publishing
from studio.gallery.models import Listing, Submission
from studio.gallery.public import THUMBNAIL
from studio.gallery.standing import standing_of
from studio.games.models import Build
from studio.web.evidence import evidence_response
from studio.web.finding import CreatorRequest, own_version, page_of
from studio.web.stale import check_seen, deciding

PAGE_SIZE = 20


def published(slug: str) -> Listing:
    return get_object_or_404(Listing.objects.published().select_related("game"), slug=slug)


@login_not_required
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    words, newest = storable(request.GET.get("q", "")).strip()[:200], request.GET.get("order") == "new"
    listings = Listing.objects.published().filter(containing(words, "title"))
    listings = listings.order_by("-published_at") if newest else listings.ranked()
    page = page_of(request, listings, PAGE_SIZE)
    return render(request, "gallery/index.html", {"page": page, "words": words, "newest": newest})


@login_not_required
@require_safe
@cache_control(max_age=300)
def thumbnail(request: HttpRequest, slug: str) -> HttpResponse:
    build = Build.objects.only("evidence").get(versions=published(slug).version_id)
    return evidence_response(request, build, THUMBNAIL)


@login_not_required
@require_POST
def start_round(request: HttpRequest, slug: str) -> HttpResponse:
    """Only the public page calls this, so previews, replays and the bot never count; nor does the game's creator."""
    listing = published(slug)
    # A page that was opened before another version was approved is still playing the old one.
    counts = listing.game.owner_id != request.user.pk and request.POST.get("version") == str(listing.version_id)
    token = completion.start_round(listing=listing, visitor=completion.visitor_of(request)) if counts else None
    return JsonResponse({"token": token})


@login_not_required
@require_POST
def finish_round(request: HttpRequest, slug: str) -> HttpResponse:
    completion.finish_round(listing=published(slug), token=storable(request.POST.get("token", "")))
    return HttpResponse(status=204)


@require_POST
def publish(request: CreatorRequest, version_id: int) -> HttpResponse:
    version = own_version(request, version_id)
    with deciding(request):
        check_seen(request, standing_of(version.game).facts)
        if publishing.request_publishing(version=version, by=request.user).is_open:
            messages.success(request, gettext("Sent for review. It will be in the gallery once it is approved."))
    return redirect(reverse("web:game", args=[version.game_id], query={"version": version.pk}))


@require_POST
def withdraw(request: CreatorRequest, version_id: int) -> HttpResponse:
    version = own_version(request, version_id)
    with deciding(request):
        check_seen(request, standing_of(version.game).facts)
        publishing.withdraw(submission=get_object_or_404(Submission, version=version), by=request.user)
        text = gettext("Version %(number)d is withdrawn. You can send it for review again.")
        messages.success(request, text % {"number": version.number})
    return redirect("web:game", version.game_id)
