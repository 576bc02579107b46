"""The creator's problems, and the one route by which a visitor's page sends an error."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET, require_POST

from harness.messages import ExplainedError, say
from studio.changes.views.plans import action, branches, explaining
from studio.gallery.completion import visitor_of
from studio.gallery.public import page_at
from studio.problems.fixing import start_fix
from studio.problems.models import Problem
from studio.problems.recording import note_visitors_error, report_problem
from studio.web.finding import CreatorRequest, own_game, own_version
from studio.web.sandbox import game_response


def what_was_met(request: HttpRequest) -> dict[str, str]:
    return {name: request.POST.get(name, "") for name in ("error", "play", "no_play")}


def own_problem(request: CreatorRequest, problem_id: int) -> Problem:
    return get_object_or_404(Problem.objects.owned_by(request.user).select_related("version__game"), pk=problem_id)


def with_play(request: CreatorRequest, problem_id: int) -> Problem:
    problem = own_problem(request, problem_id)
    if problem.no_play:
        raise Http404
    return problem


@explaining
@require_GET
def index(request: CreatorRequest, game_id: int) -> HttpResponse:
    return render(request, "problems/_list.html", {"game": own_game(request, game_id)})


@action
def report(request: CreatorRequest, version_id: int) -> None:
    version, words = own_version(request, version_id), request.POST.get("words", "").replace("\r\n", "\n")
    problem = report_problem(version=version, words=words, **what_was_met(request))
    if "fix" in request.POST:
        try:
            start_fix(problem=problem, branches=branches(request, version))
        except ExplainedError as error:
            message = say("Your report is kept under Problems, but no fix was started. {why}", why=error.message)
            raise ExplainedError(message) from None


@action
def fix(request: CreatorRequest, problem_id: int) -> None:
    start_fix(problem=own_problem(request, problem_id))


@action
def remove(request: CreatorRequest, problem_id: int) -> None:
    own_problem(request, problem_id).delete()


def watch(request: CreatorRequest, problem_id: int) -> HttpResponse:
    return render(request, "problems/watch.html", {"problem": with_play(request, problem_id)})


def viewer(request: CreatorRequest, problem_id: int) -> HttpResponse:
    problem = with_play(request, problem_id)
    replay = problem.play.replay(threw=bool(problem.error))
    return game_response(problem.version.bundle, title=problem.version.game.title, replay=replay)


@login_not_required
@require_POST
def met(request: HttpRequest, place: str, slug: str) -> HttpResponse:
    version = page_at(place, slug).version
    # A page that was opened before another version was approved is still playing the old one.
    if request.POST.get("version") == str(version.pk):
        note_visitors_error(version=version, visitor=visitor_of(request), **what_was_met(request))
    return HttpResponse(status=204)
