"""A creator's page for a game's players: its unlisted link, nicknames and results. Admins may read it and remove."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from harness.messages import say
from studio.audit.log import record
from studio.gallery import links
from studio.gallery.models import Link, Listing, Submission
from studio.games.models import Game
from studio.jobs.models import Controls
from studio.players.models import Scoreboard
from studio.players.results import Result, levels_of, results_of
from studio.players.spreadsheet import results_csv
from studio.web.finding import CreatorRequest, number_in, own_game, own_version, page_of
from studio.web.stale import check_seen, deciding

PAGE_SIZE = 100
Place = Scoreboard.Place


def scoreboard_for(request: CreatorRequest, game_id: int) -> Scoreboard:
    game = get_object_or_404(Game.objects.readable_by(request.user), pk=game_id)
    place = request.GET.get("place", Place.LINK)
    if place not in Place.values:
        raise Http404
    return Scoreboard.of(game, place)


def back(request: CreatorRequest, game_id: int) -> HttpResponse:
    return redirect(reverse("gallery:players", args=[game_id], query=request.GET))


def chosen(request: CreatorRequest, results: Sequence[Result]) -> list[Result]:
    number = number_in(request.GET.get("of"))
    return [one for one in results if number in (None, one.version_number)]


@require_safe
@never_cache
def players(request: CreatorRequest, game_id: int) -> HttpResponse:
    """`version` is the id of the version to share, and `of` the number of the one whose results are shown."""
    scoreboard = scoreboard_for(request, game_id)
    game, link, every_result = scoreboard.game, Link.of(scoreboard.game), results_of(scoreboard)
    version = get_object_or_404(game.versions, pk=number_in(request.GET.get("version")) or game.head_id)
    results = chosen(request, every_result)
    newest = [one for one in results if one.version_number and one.version_number == results[0].version_number]
    has_old_title = link.title != game.title and Submission.objects.filter(version=version, status="unlisted").exists()
    context = {
        "game": game,
        "version": version,
        "is_own": game.owner_id == request.user.pk,
        "scoreboard": scoreboard,
        "link": link,
        "allows_links": Controls.load().allows_links,
        "can_share": version != link.asked and (version != link.version or has_old_title),
        "listing": Listing.objects.published().filter(game=game).first(),
        "numbers": sorted({one.version_number for one in every_result if one.version_number}, reverse=True),
        "page": page_of(request, results, PAGE_SIZE),
        "newest": newest,
        "levels": levels_of(newest, max((one.level_count for one in newest), default=0)),
        "has_levels": any(one.level_count for one in results),
    }
    return render(request, "gallery/players.html", context)


@require_safe
@never_cache
def results_file(request: CreatorRequest, game_id: int) -> HttpResponse:
    scoreboard = scoreboard_for(request, game_id)
    content = results_csv(chosen(request, results_of(scoreboard)))
    disposition = content_disposition_header(True, f"{scoreboard.game.title}.csv") or ""
    return HttpResponse(content, content_type="text/csv; charset=utf-8", headers={"Content-Disposition": disposition})


@require_POST
def share(request: CreatorRequest, version_id: int) -> HttpResponse:
    version = own_version(request, version_id)
    with deciding(request):
        check_seen(request, Link.of(version.game).facts)
        links.share(version=version, by=request.user)
    return back(request, version.game_id)


@require_POST
def revoke(request: CreatorRequest, game_id: int) -> HttpResponse:
    game = own_game(request, game_id)
    with deciding(request):
        check_seen(request, Link.of(game).facts)
        links.revoke(game=game, by=request.user)
        messages.success(request, gettext("The link is revoked. Its results are kept."))
    return back(request, game_id)


@require_POST
def set_nicknames(request: CreatorRequest, game_id: int) -> HttpResponse:
    own_game(request, game_id)
    with deciding(request):
        scoreboard = scoreboard_for(request, game_id)
        check_seen(request, scoreboard.facts)
        scoreboard.asks_nickname = "asks_nickname" in request.POST
        scoreboard.shows_top_ten = scoreboard.asks_nickname and "shows_top_ten" in request.POST
        scoreboard.save()
        messages.success(request, gettext("Saved."))
    return back(request, game_id)


@require_POST
def remove_players(request: CreatorRequest, game_id: int) -> HttpResponse:
    """One `player`, or with `all` everyone that the page showed. The audit log is given no nickname."""
    with deciding(request):
        scoreboard = scoreboard_for(request, game_id)
        doomed = scoreboard.players
        if "all" in request.POST:
            check_seen(request, scoreboard.player_facts)
        else:
            doomed = doomed.filter(pk=number_in(request.POST.get("player")) or 0)
        if count := doomed.count():
            doomed.delete()
            action = say("Removed nicknames from “{title}”: {count}.", title=scoreboard.game.title, count=count)
            record(by=request.user, action=action, link=reverse("gallery:players", args=[game_id]))
            messages.success(request, gettext("Removed, with their results."))
        else:
            messages.warning(request, gettext("They had been removed already."))
    return back(request, game_id)
