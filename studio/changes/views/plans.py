"""The requests that the game page's script sends. A refusal is answered as plain text, shown beside the form.

A page on which an older version was opened on purpose adds `?branch` to each.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.html import format_html
from django.views.decorators.http import require_GET, require_POST

from harness.messages import ExplainedError
from harness.project.files import Files
from modify.change import ChangeError
from modify.pictures import attachments
from modify.plans.checks import check_edits, check_words, is_no_op
from modify.values.constants import with_shown_names
from modify.values.edits import apply_edits
from studio.changes import planning, services
from studio.changes.controls import read_edits
from studio.changes.keeping import keep_anyway
from studio.changes.models import Turn
from studio.games.models import Version
from studio.jobs.models import Job
from studio.jobs.services import placement_for
from studio.judging import shared_judge
from studio.refusals import Refused
from studio.web.finding import CreatorRequest, number_in, own_job, own_version
from studio.web.sandbox import game_response
from studio.web.wording import translate

View = Callable[..., HttpResponse]
# The stage behind the game's frame is black in both themes.
REFUSED_PREVIEW = '<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="dark"><p>{}</p>'


def explaining(view: View) -> View:
    @wraps(view)
    def guarded(request: CreatorRequest, **ids: int) -> HttpResponse:
        try:
            return view(request, **ids)
        except ExplainedError as error:
            status = 429 if isinstance(error, Refused) and error.retry_after_seconds else 400
            return HttpResponse(translate(error.message), content_type="text/plain; charset=utf-8", status=status)

    return guarded


def action(act: Callable[..., None]) -> View:
    """A POST that is answered with 204, or with its refusal."""

    @wraps(act)
    def view(request: CreatorRequest, **ids: int) -> HttpResponse:
        act(request, **ids)
        return HttpResponse(status=204)

    return explaining(require_POST(view))


@contextmanager
def by_shown_names(files: Files) -> Iterator[None]:
    """Have a refusal name each constant as its control does."""
    try:
        yield
    except ChangeError as error:
        raise ChangeError(with_shown_names(error.message, files)) from None


def own_turn(request: CreatorRequest, turn_id: int) -> Turn:
    return get_object_or_404(Turn.objects.owned_by(request.user).select_related("base__game"), pk=turn_id)


def branches(request: CreatorRequest, base: Version) -> bool:
    return placement_for(base, on_purpose="branch" in request.GET) == Job.Placement.BRANCH


@explaining
@require_GET
def conversation(request: CreatorRequest, version_id: int) -> HttpResponse:
    version = own_version(request, version_id)
    context = {"game": version.game, "version": version, "branch": "?branch" if "branch" in request.GET else ""}
    return render(request, "changes/_log.html", context)


@action
def plan(request: CreatorRequest, version_id: int) -> None:
    base, words = own_version(request, version_id), request.POST.get("words", "").replace("\r\n", "\n")
    evidence = attachments(request.POST.getlist("attached"))
    planning.propose(
        creator=request.user, base=base, words=words, evidence=evidence, branches=branches(request, base), wait=False
    )


@action
def plan_rules(request: CreatorRequest, version_id: int) -> None:
    base, add, retire = own_version(request, version_id), request.POST.get("rule"), request.POST.getlist("retire")
    if add is not None:
        check_words(add)
    planning.propose_rules(
        creator=request.user, base=base, add=add or "", retire=retire, branches=branches(request, base)
    )


@action
def tune(request: CreatorRequest, version_id: int) -> None:
    base = own_version(request, version_id)
    with by_shown_names(files := base.files):
        edits = [edit for edit in read_edits(files, request.POST) if not is_no_op(files, edit)]
        services.apply_edits_now(creator=request.user, base=base, edits=edits, branches=branches(request, base))


@action
def confirm(request: CreatorRequest, turn_id: int) -> None:
    turn = own_turn(request, turn_id)
    with by_shown_names(files := turn.base.files):
        services.confirm(
            creator=request.user,
            turn=turn,
            confirmed=request.POST.get("confirmed") == "yes",
            values={edit.id: edit.value for edit in read_edits(files, request.POST)},
            intent=request.POST.get("intent"),
        )


@action
def cancel(request: CreatorRequest, turn_id: int) -> None:
    services.cancel(creator=request.user, turn=own_turn(request, turn_id))


@action
def insist(request: CreatorRequest, turn_id: int) -> None:
    services.insist(creator=request.user, turn=own_turn(request, turn_id))


@action
def keep(request: CreatorRequest, job_id: int) -> None:
    keep_anyway(job=own_job(request, job_id))


@explaining
def preview(request: CreatorRequest, version_id: int) -> HttpResponse:
    """The game with the given values, on top of those of the plan `turn`. It is neither judged nor stored.

    With `check`, the values are only checked, so that the page can show a refusal and leave the game running.
    """
    base, turn_id = own_version(request, version_id), number_in(request.GET.get("turn"))
    planned = own_turn(request, turn_id).plan.change.edits if turn_id else []
    try:
        with by_shown_names(files := base.files):
            given = read_edits(files, request.POST or request.GET)
            edits = list({(edit.file, edit.id): edit for edit in [*planned, *given]}.values())
            check_edits(files, edits, settings.ASSET_ORIGINS)
        if "check" in request.POST:
            return HttpResponse(status=204)
        return game_response(shared_judge().build(apply_edits(files, edits)), title=base.game.title)
    except ExplainedError as error:
        if "check" in request.POST:
            raise
        page = format_html(REFUSED_PREVIEW, translate(error.message))
        return HttpResponse(page, status=400, headers={"X-Frame-Options": "SAMEORIGIN"})
