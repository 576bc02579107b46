"""The game page, and a version to take away."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from generation.starters import STARTERS
from harness.project.page import CONTENT_SECURITY_POLICY
from studio.games.models import Version
from studio.jobs.calls import has_model
from studio.jobs.models import Job
from studio.web.archive import write_zip
from studio.web.finding import CreatorRequest, number_in, own_game, readable_version, unsaved_edits
from studio.web.sandbox import offline_page


def game(request: CreatorRequest, game_id: int) -> HttpResponse:
    game = own_game(request, game_id)
    version_id = number_in(request.GET.get("version", str(game.head_id)))
    version = get_object_or_404(game.versions.select_related("build"), pk=version_id)
    source = before_changes(version)
    context = {
        "game": game,
        "version": version,
        "verdict": version.verdict,
        "source": source,
        "starter": STARTERS.get(source.details.get("starter")),
        "has_model": has_model(),
        # Once a model is connected, it may have had a hand in the changes.
        "without_model": source.details.get("withoutModel") and (source == version or not has_model()),
        "edit": unsaved_edits(request.user).filter(game=game).first(),
        "job": Job.objects.light().filter(version=version).first(),
    }
    return render(request, "web/game.html", context)


def before_changes(version: Version) -> Version:
    """The nearest ancestor that is not a change. A change keeps the kind of game, so what was said of it holds."""
    changes = version.game.versions.filter(origin=Version.Origin.CHANGE)
    bases = dict(changes.values_list("pk", "base_version"))
    source_id = version.pk
    while base_id := bases.get(source_id):
        source_id = base_id
    return version if source_id == version.pk else Version.objects.get(pk=source_id)


def download_html(request: CreatorRequest, version_id: int) -> HttpResponse:
    version = readable_version(request, version_id)
    return attachment(version, "html", offline_page(version), "text/html; charset=utf-8")


def download_zip(request: CreatorRequest, version_id: int) -> HttpResponse:
    version = readable_version(request, version_id)
    page = offline_page(version)
    return attachment(version, "zip", write_zip(version.files, page), "application/zip")


def attachment(version: Version, extension: str, content: str | bytes, content_type: str) -> HttpResponse:
    name = f"{slugify(version.game.title, allow_unicode=True)[:60] or 'game'}-v{version.number}.{extension}"
    headers = {
        "Content-Disposition": content_disposition_header(as_attachment=True, filename=name),
        # For a browser that shows an attachment instead of saving it.
        "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    }
    return HttpResponse(content, content_type=content_type, headers=headers)
