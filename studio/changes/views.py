"""The requests that the game page's script sends. A refusal is answered as plain text, shown beside the form."""

from collections.abc import Callable
from functools import wraps
from typing import cast

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET, require_POST

from harness.messages import ExplainedError, say
from modify.change import ChangeError, Edit
from modify.checks import check_edits, is_no_op
from modify.edits import apply_edits
from modify.pictures import MAX_UPLOAD_BYTES, sprite_url
from studio.accounts.models import User
from studio.changes import services
from studio.changes.controls import read_edits
from studio.changes.models import Turn
from studio.games.models import Version
from studio.judging import shared_judge
from studio.refusals import Refused
from studio.web.sandbox import game_response
from studio.web.wording import translate

View = Callable[..., HttpResponse]


def explaining(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **ids: int) -> HttpResponse:
        try:
            return view(request, **ids)
        except ExplainedError as error:
            return HttpResponse(
                translate(error.message),
                content_type="text/plain; charset=utf-8",
                status=429 if isinstance(error, Refused) and error.retry_after_seconds else 400,
                # A preview's refusal is shown in the game's frame.
                headers={"X-Frame-Options": "SAMEORIGIN"},
            )

    return login_required(guarded)


def creator_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def own_version(request: HttpRequest, version_id: int) -> Version:
    return get_object_or_404(Version.objects.owned_by(creator_of(request)).select_related("game"), pk=version_id)


def own_turn(request: HttpRequest, turn_id: int) -> Turn:
    return get_object_or_404(Turn.objects.owned_by(creator_of(request)).select_related("base__game"), pk=turn_id)


def done() -> HttpResponse:
    return HttpResponse(status=204)


@explaining
@require_GET
def conversation(request: HttpRequest, version_id: int) -> HttpResponse:
    version = own_version(request, version_id)
    return render(request, "changes/_log.html", {"game": version.game, "version": version})


@explaining
@require_POST
def plan(request: HttpRequest, version_id: int) -> HttpResponse:
    base = own_version(request, version_id)
    services.propose(creator=creator_of(request), base=base, words=request.POST.get("words", "").replace("\r\n", "\n"))
    return done()


@explaining
@require_POST
def plan_picture(request: HttpRequest, version_id: int) -> HttpResponse:
    base, upload = own_version(request, version_id), request.FILES.get("picture")
    if upload is None:
        raise ChangeError(say("Choose a picture to upload."))
    address = sprite_url(upload.name or "", upload.read(MAX_UPLOAD_BYTES + 1))
    edit = Edit(kind="asset", id=request.POST.get("key", ""), value=address)
    services.propose_edits(creator=creator_of(request), base=base, edits=[edit])
    return done()


@explaining
@require_POST
def tune(request: HttpRequest, version_id: int) -> HttpResponse:
    base = own_version(request, version_id)
    files = base.files
    edits = [edit for edit in read_edits(files, request.POST) if not is_no_op(files, edit)]
    services.apply_edits_now(creator=creator_of(request), base=base, edits=edits)
    return done()


@explaining
@require_POST
def confirm(request: HttpRequest, turn_id: int) -> HttpResponse:
    turn = own_turn(request, turn_id)
    services.confirm(
        creator=creator_of(request),
        turn=turn,
        confirmed=request.POST.get("confirmed") == "yes",
        values={edit.id: edit.value for edit in read_edits(turn.base.files, request.POST)},
        intent=request.POST.get("intent"),
    )
    return done()


@explaining
@require_POST
def cancel(request: HttpRequest, turn_id: int) -> HttpResponse:
    services.cancel(creator=creator_of(request), turn=own_turn(request, turn_id))
    return done()


@explaining
@require_GET
def preview(request: HttpRequest, version_id: int) -> HttpResponse:
    """The game with the values in the query, on top of those of the plan `turn`. It is neither judged nor stored."""
    base, turn_id = own_version(request, version_id), request.GET.get("turn", "")
    files = base.files
    planned = own_turn(request, int(turn_id)).plan.change.edits if turn_id.isdecimal() and len(turn_id) < 19 else []
    edits = list({(edit.file, edit.id): edit for edit in [*planned, *read_edits(files, request.GET)]}.values())
    check_edits(files, edits, settings.ASSET_ORIGINS)
    return game_response(shared_judge().build(apply_edits(files, edits)), title=base.game.title)
