"""The page on which anyone plays a game, in the gallery or by its unlisted link. It shows that one version only."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_POST, require_safe

from harness.verdict import SHOTS
from studio.gallery.completion import visitor_of
from studio.gallery.models import Link, Listing
from studio.gallery.pictures import preview_card, shape_of
from studio.games.models import Build, Version
from studio.games.services import remix_facts
from studio.players import nicknames
from studio.players.models import Player, Scoreboard, new_key
from studio.players.reports import ReportForm, take_report
from studio.players.results import top_ten
from studio.refusals import Refused
from studio.web.finding import number_in
from studio.web.sandbox import game_response
from studio.web.wording import translate

THUMBNAIL = SHOTS[1]
KEY = re.compile("[0-9a-f]{32}")
BROWSER_COOKIE_SECONDS = 365 * 24 * 3600


@dataclass(frozen=True)
class Page:
    """`place` is also the namespace of its routes."""

    place: str
    shown: Listing | Link
    version: Version

    def url(self, name: str = "game") -> str:
        return reverse(f"{self.place}:{name}", args=[self.shown.slug])

    @cached_property
    def scoreboard(self) -> Scoreboard:
        return Scoreboard.of(self.shown.game, self.place)

    @property
    def screenshot(self) -> bytes:
        return Build.objects.only("evidence").get(pk=self.version.build_id).read_evidence(THUMBNAIL, jpeg_will_do=True)

    def player(self, key: str) -> Player | None:
        if not (self.scoreboard.asks_nickname and KEY.fullmatch(key)):
            return None
        return self.scoreboard.players.filter(slug=self.shown.slug, key=key).first()


def find_page(request: HttpRequest, slug: str) -> Page:
    return page_at(request.resolver_match.namespace if request.resolver_match else "", slug)


def page_at(place: str, slug: str) -> Page:
    open_pages = Link.objects.open() if place == Scoreboard.Place.LINK else Listing.objects.published()
    shown = open_pages.select_related("game", "version").defer("version__details").filter(slug=slug).first()
    if shown is None or shown.version is None:
        raise Http404
    return Page(place, shown, shown.version)


def top_ten_of(page: Page) -> list[tuple[Player, float]] | None:
    if not (page.scoreboard.asks_nickname and page.scoreboard.shows_top_ten):
        return None
    return top_ten(page.scoreboard, version=page.version, slug=page.shown.slug)


def show(request: HttpRequest, page: Page, *, status: int = 200, **refused: Any) -> HttpResponse:
    game, player = page.shown.game, page.player(request.COOKIES.get("player", ""))
    context = {
        "page": page,
        "title": page.shown.title,
        "urls": {name: page.url(name) for name in ("game", "play", "preview", "join", "leave", "report", "top_ten")},
        "shape": shape_of(page.screenshot),
        "is_own": game.owner_id == request.user.pk,
        "player": player,
        "asks": page.scoreboard.asks_nickname and bool(refused or not (player or "guest" in request.GET)),
        "top_ten": top_ten_of(page),
    }
    if isinstance(page.shown, Listing):
        context["listing"] = page.shown
        context["facts"] = remix_facts(creator=request.user, game=game) if request.user.is_authenticated else []
        context["more"] = Listing.objects.published().ranked().exclude(pk=page.shown.pk)[:4]
    return render(request, "gallery/game.html", context | refused, status=status)


def remember(response: HttpResponse, page: Page, name: str, key: str, seconds: int | None = None) -> None:
    """For this page's path alone, so that nobody is followed from one game to another."""
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(name, key, seconds, path=page.url(), secure=secure, httponly=True, samesite="Lax")


def closed(request: HttpRequest) -> HttpResponse:
    """One answer for a link that waits, was closed or never existed."""
    return render(request, "gallery/closed.html", status=404)


@login_not_required
@require_safe
@never_cache
def game(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        return show(request, find_page(request, slug))
    except Http404:
        return closed(request)


@login_not_required
@require_safe
@cache_control(no_cache=True)
def play(request: HttpRequest, slug: str) -> HttpResponse:
    page = find_page(request, slug)
    response = game_response(Build.objects.only("bundle").get(pk=page.version.build_id).bundle, title=page.shown.title)
    response["X-Robots-Tag"] = "noindex"
    return response


@login_not_required
@require_safe
@cache_control(private=True, max_age=300)
def preview(request: HttpRequest, slug: str) -> HttpResponse:
    return HttpResponse(preview_card(find_page(request, slug).screenshot), content_type="image/jpeg")


@login_not_required
@require_POST
def join(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        page = find_page(request, slug)
    except Http404:
        return closed(request)
    response = redirect(page.url())
    if not page.scoreboard.asks_nickname:
        return response
    nickname, browser = request.POST.get("nickname", ""), request.COOKIES.get("browser", "")
    browser = browser if KEY.fullmatch(browser) else new_key()
    try:
        player = nicknames.join(
            scoreboard=page.scoreboard, nickname=nickname, slug=slug, browser=browser, visitor=visitor_of(request)
        )
    except Refused as refusal:
        return show(request, page, status=400, refusal=refusal.message, nickname=nickname[:200])
    remember(response, page, "browser", browser, BROWSER_COOKIE_SECONDS)
    remember(response, page, "player", player.key)
    return response


@login_not_required
@require_POST
def leave(request: HttpRequest, slug: str) -> HttpResponse:
    """Hand the browser on to the next player."""
    path = request.path.removesuffix("leave/")
    response = redirect(path)
    response.delete_cookie("player", path=path, samesite="Lax")
    return response


@login_not_required
@require_POST
def report(request: HttpRequest, slug: str) -> HttpResponse:
    """The page names its player and its version, as another tab or the creator may have moved on since."""
    page = find_page(request, slug)
    if (player := page.player(request.POST.get("player", ""))) is None:
        raise Http404
    versions = page.shown.game.versions.exclude(submission=None).only("pk", "game")
    version = get_object_or_404(versions, pk=number_in(request.POST.get("version")) or 0)
    try:
        take_report(player=player, version=version, report=ReportForm(request.POST))
    except Refused as refusal:
        return HttpResponse(translate(refusal.message), content_type="text/plain; charset=utf-8", status=400)
    return HttpResponse(status=204)


@login_not_required
@require_safe
@never_cache
def top_ten_list(request: HttpRequest, slug: str) -> HttpResponse:
    page = find_page(request, slug)
    context = {"top_ten": top_ten_of(page), "player": page.player(request.COOKIES.get("player", ""))}
    return render(request, "gallery/_top_ten.html", context)
