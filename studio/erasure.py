"""Erases what a deleted game was made of. Its rows stay, empty, for other games' lineage and for the accounts."""

import threading
from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from harness.messages import say
from studio.batches.models import Case
from studio.gallery.models import Link, Listing, Submission
from studio.games.cleanup import remove_stamped, stamp_unused
from studio.games.models import Build, Game
from studio.jobs.models import Job, ModelCall, Step
from studio.problems.models import Problem
from studio.problems.recording import forget_sendings

ERASE_EVERY_SECONDS = 10
# Long enough for the worker of a cancelled job to record its last call, and for a remix that was begun to be stored.
SETTLING = timedelta(minutes=1)
ERASED = say("The game was deleted, and what this job made was erased.")


def erase_forever(stop: threading.Event) -> None:
    while not stop.wait(ERASE_EVERY_SECONDS):
        if erase_deleted_games():
            stamp_unused()
        remove_stamped()
        forget_sendings()


def erase_deleted_games() -> int:
    """Returns how many. Every part can be done twice and the mark comes last, so a crash leaves nothing behind."""
    erased = 0
    for game in Game.objects.filter(deleted_at__lt=timezone.now() - SETTLING, erased_at=None):
        job_ids = jobs_of(game)
        if is_settled(game, job_ids):
            erase_jobs(game, job_ids)
            erase_versions(game)
            erased += Game.objects.filter(pk=game.pk).update(title="", idea="", erased_at=timezone.now())
    return erased


def jobs_of(game: Game) -> set[int]:
    """Its own, the reviews of its versions, and the failed tries from before it existed."""
    submissions = list(Submission.objects.filter(version__game=game).values_list("pk", flat=True))
    found: set[int] = set()
    jobs = Job.objects.filter(Q(game=game) | Q(kind="review", input__submission__in=submissions))
    while new := set(jobs.values_list("pk", flat=True)) - found:
        found |= new
        jobs = Job.objects.filter(game=None, reruns__in=new)
    return found


def is_settled(game: Game, job_ids: set[int]) -> bool:
    """Whether nothing can still write about the game."""
    now = timezone.now()
    working = Job.objects.filter(Q(finished_at=None) | Q(finished_at__gt=now - SETTLING), pk__in=job_ids)
    # A plan whose server died stays at "planning" for good.
    planning = game.turns.filter(status="planning", created_at__gt=now - timedelta(seconds=settings.JOB_MAX_SECONDS))
    return not (working.exists() or planning.exists())


def erase_jobs(game: Game, job_ids: set[int]) -> None:
    # Belonging to a deleted game is what keeps a job from being run again.
    Job.objects.filter(pk__in=job_ids).update(
        game=game, words="", input={}, result={}, message_json=ERASED.model_dump()
    )
    Step.objects.filter(job__in=job_ids).update(state={}, evidence=[], note_json=None, verdict_json=None)
    for row in ModelCall.objects.filter(Q(job__in=job_ids) | Q(game=game)):
        row.call_json |= {"request": [], "reply": ""}
        row.save(update_fields=["call_json"])
    game.turns.all().delete()
    Case.objects.filter(job__in=job_ids).delete()


def erase_versions(game: Game) -> None:
    """A remix shares its first build with the version that it came from, and keeps it for as long as it lives."""
    builds = Build.objects.filter(versions__game=game).exclude(versions__game__in=Game.objects.live())
    builds.update(files={}, bundle="", verdict_json={}, evidence=[])
    game.versions.update(words="", design="", details={}, asks_json=[])
    Submission.objects.filter(version__game=game).update(title="", findings=[])
    Problem.objects.filter(version__game=game).delete()
    Listing.objects.filter(game=game).delete()
    Link.objects.filter(game=game).delete()
    game.scoreboards.all().delete()
