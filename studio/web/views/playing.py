"""A build in the browser: the game itself, the bot's replay of it, and the evidence.

A URL names either a version, or a job's step that the judge played. A step's build may have failed its gates.
"""

from dataclasses import dataclass

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import cache_control

from generation.runner.store import BUNDLE
from harness.verdict import Replay
from studio.games.models import Build
from studio.jobs.models import Step
from studio.web.evidence import evidence_or_404, evidence_response
from studio.web.finding import CreatorRequest, readable_step, readable_version
from studio.web.sandbox import game_response

REPLAY = "replay.json"


@dataclass(frozen=True)
class Played:
    source: Build | Step
    title: str
    back_url: str

    @property
    def bundle(self) -> str:
        return self.source.bundle if isinstance(self.source, Build) else evidence_or_404(self.source, BUNDLE).decode()


def find(request: CreatorRequest, *, version_id: int | None = None, job_id: int = 0, number: int = 0) -> Played:
    if version_id is None:
        step = readable_step(request, job_id, number)
        return Played(step, step.job.words, reverse("web:job", args=[job_id]))
    version = readable_version(request, version_id)
    if version.game.owner_id == request.user.pk:
        back_url = reverse("web:game", args=[version.game_id], query={"version": version_id})
    else:
        back_url = reverse("desk:version", args=[version_id])
    return Played(version.build, version.game.title, back_url)


def play(request: CreatorRequest, **where: int) -> HttpResponse:
    played = find(request, **where)
    return game_response(played.bundle, title=played.title)


def replay(request: CreatorRequest, **where: int) -> HttpResponse:
    played = find(request, **where)
    if REPLAY not in played.source.evidence_names:
        raise Http404
    return render(request, "web/replay.html", {"played": played, "viewer_url": f"{request.path}viewer/"})


def replay_viewer(request: CreatorRequest, **where: int) -> HttpResponse:
    played = find(request, **where)
    replay = Replay.model_validate_json(evidence_or_404(played.source, REPLAY))
    return game_response(played.bundle, title=played.title, replay=replay)


@cache_control(private=True, max_age=600)
def evidence(request: CreatorRequest, name: str, **where: int) -> HttpResponse:
    return evidence_response(request, find(request, **where).source, name)
