"""What the game page, My games and the public page show of problems."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django import template
from django.urls import reverse

from harness.play.person import MAX_FRAMES, MAX_MINUTES
from studio.changes.conversation import ancestors_of_head
from studio.gallery.public import Page
from studio.games.models import Game
from studio.jobs.calls import has_model
from studio.jobs.models import Job
from studio.problems.models import Problem
from studio.problems.recording import MAX_PLAY_BYTES, MAX_VISITORS_PLAY_BYTES, takes_typing

register = template.Library()


@dataclass(frozen=True)
class ProblemRow:
    """`is_changed` says that its fix made a version, from which the current one descends."""

    problem: Problem
    job: Job | None
    is_changed: bool


def is_made(job: Job | None, kept: set[int]) -> bool:
    """A build that was kept though it failed its proof is no fix."""
    return job is not None and job.status == Job.Status.SUCCEEDED and job.version_id in kept


@register.simple_tag
def problem_list(game: Game) -> dict[str, Any]:
    """The open ones first, and among them the latest."""
    found = Problem.objects.filter(version__game=game).select_related("version", "turn__job").order_by("-met_at")
    problems = list(found.defer("version__design", "version__details", "turn__job__input"))
    kept = ancestors_of_head(game) if problems else set()
    rows = [ProblemRow(each, each.job, is_made(each.job, kept)) for each in problems]
    return {
        "rows": sorted(rows, key=lambda row: row.is_changed),
        "open": sum(not row.is_changed for row in rows),
        "has_model": has_model(),
    }


@register.simple_tag
def met_by_visitors(games: Iterable[Game]) -> set[int]:
    """The ids of those in which visitors met an error that no fix has been started for."""
    problems = Problem.objects.filter(version__game__in=list(games), by_visitors__gt=0, turn=None)
    return set(problems.values_list("version__game", flat=True))


@register.simple_tag
def play_limits() -> dict[str, int]:
    return {"frames": MAX_FRAMES, "bytes": MAX_PLAY_BYTES, "minutes": MAX_MINUTES}


@register.inclusion_tag("problems/_visitor.html", takes_context=True)
def visitors_recorder(context: template.Context, page: Page) -> dict[str, Any]:
    return {
        "csrf_token": context.get("csrf_token"),
        "url": reverse(f"problems:met_in_{page.place}", args=[page.shown.slug]),
        "version": page.version,
        "limits": play_limits() | {"bytes": MAX_VISITORS_PLAY_BYTES},
        "takes_typing": takes_typing(page.version),
    }
