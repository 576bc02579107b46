"""A creator's own games, and what they have used."""

from datetime import timedelta

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from studio.accounts.models import User
from studio.database.storable import storable
from studio.games.models import Game
from studio.games.services import delete_game, remix_facts, remix_game, rename_game
from studio.jobs.limits import allowance, spending, start_of_today
from studio.jobs.models import Job
from studio.web.drafts import taken
from studio.web.finding import CreatorRequest, our_path, own_game, page_of, unsaved_edits
from studio.web.stale import check_seen, deciding

GAMES_A_PAGE = 20
OPEN_JOBS = 8


def game_cards(owner: User, words: str = "") -> QuerySet[Game]:
    games = Game.objects.owned_by(owner).search(words).select_related("head")
    return games.defer("idea", "head__design", "head__details").order_by("-updated_at")


def open_jobs(owner: User) -> QuerySet[Job]:
    """What is running, and what failed and was left at that: a new game within the hour, an edit within the week."""
    now = timezone.now()
    just_failed = Q(status=Job.Status.FAILED, game=None, reruns=None, finished_at__gte=now - timedelta(hours=1))
    failed_edit = Q(pk__in=unsaved_edits(owner).filter(finished_at__gte=now - timedelta(weeks=1)))
    jobs = owner.jobs.light().filter(Q(status__in=Job.ACTIVE) | just_failed | failed_edit, queue=Job.Queue.PEOPLE)
    return jobs.select_related("game").order_by("-pk")[:OPEN_JOBS]


def games(request: CreatorRequest) -> HttpResponse:
    words = storable(request.GET.get("q", "")).strip()[:200]
    page = page_of(request, game_cards(request.user, words), GAMES_A_PAGE)
    return render(request, "web/games.html", {"page": page, "words": words, "jobs": open_jobs(request.user)})


@require_POST
def rename(request: CreatorRequest, game_id: int) -> HttpResponse:
    back = redirect(our_path(request.POST.get("next", "")) or reverse("web:game", args=[game_id]))
    with deciding(request, dialog=f"rename-{game_id}"):
        game = own_game(request, game_id)
        check_seen(request, game.title_facts)
        rename_game(game=game, title=request.POST.get("title", ""))
        return taken(request, back)
    return back


@require_POST
def delete(request: CreatorRequest, game_id: int) -> HttpResponse:
    with deciding(request):
        game = own_game(request, game_id)
        check_seen(request, game.facts)
        delete_game(game=game)
        messages.success(request, gettext("“%(title)s” was deleted.") % {"title": game.title})
    return redirect("web:games")


@require_POST
def remix(request: CreatorRequest, game_id: int) -> HttpResponse:
    with deciding(request):
        original = get_object_or_404(Game.objects.live().exclude(published=None, listing=None), pk=game_id)
        check_seen(request, remix_facts(creator=request.user, game=original))
        return redirect("web:game", remix_game(creator=request.user, game=original).pk)
    return redirect("gallery:index")


def usage(request: CreatorRequest) -> HttpResponse:
    owner = request.user
    context = {
        "allowance": allowance(owner),
        "periods": [
            (gettext("Spent today"), spending(owner=owner, since=start_of_today())),
            (gettext("Spent in all"), spending(owner=owner)),
        ],
        "page": page_of(request, owner.jobs.light().order_by("-created_at")),
    }
    return render(request, "web/usage.html", context)
