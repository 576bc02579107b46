"""A game's version tree, two versions side by side, and going back to one."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_GET, require_POST

from studio.changes.diffs import changed_pictures, diff_projects
from studio.changes.tree import version_tree
from studio.games.models import Game, Version
from studio.games.services import move_head
from studio.web.finding import CreatorRequest, number_in, own_game, own_version
from studio.web.stale import check_seen, deciding


@require_GET
def history(request: CreatorRequest, game_id: int) -> HttpResponse:
    game = own_game(request, game_id)
    return render(request, "changes/history.html", {"game": game, "tree": version_tree(game, request.GET.get("page"))})


def chosen_version(game: Game, number: str | None, default_id: int | None) -> Version:
    versions = game.versions.select_related("build")
    return get_object_or_404(versions, number=number_in(number) or 0) if number else versions.get(pk=default_id or 0)


@require_GET
def compare(request: CreatorRequest, game_id: int) -> HttpResponse:
    """`a` and `b` are version numbers. By default `b` is the head, and `a` is what `b` was made from."""
    game = own_game(request, game_id)
    new = chosen_version(game, request.GET.get("b"), game.head_id)
    # A remix's first version descends from another game's, and a creation that was run again from none.
    old = chosen_version(game, request.GET.get("a"), (new.number > 1 and new.base_version_id) or new.pk)
    old_files, new_files = old.files, new.files
    context = {
        "game": game,
        "sides": [("a", old), ("b", new)],
        "last_number": game.versions.count(),
        "diffs": diff_projects(old_files, new_files),
        "pictures": changed_pictures(old_files, new_files),
    }
    return render(request, "changes/compare.html", context)


@require_POST
def go_back(request: CreatorRequest, version_id: int) -> HttpResponse:
    game_id = own_version(request, version_id).game_id
    with deciding(request):
        game = Game.objects.select_for_update().get(pk=game_id)
        check_seen(request, game.facts)
        move_head(version=(version := game.versions.get(pk=version_id)))
        text = gettext("You are now working on version %(number)d. Every other version is kept.")
        messages.success(request, text % {"number": version.number})
    return redirect("web:game", game_id)
