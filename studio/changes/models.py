from datetime import timedelta
from functools import cached_property
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from harness.messages import say
from modify.plans.plan import Plan
from studio.accounts.models import User
from studio.games.fields import StoredIfLargeField
from studio.games.models import Game, Version
from studio.jobs.models import Job

UNFINISHED = Plan.question(say("Planning was stopped before there was a plan."))


def current_version(game_id: int) -> Version:
    return Version.objects.select_related("game").get(game=game_id, game__head=models.F("pk"))


class TurnQuerySet(models.QuerySet["Turn"]):
    def owned_by(self, user: User) -> Self:
        return self.filter(creator=user, game__deleted_at=None)


class Turn(models.Model):
    """One request in a game's conversation: the words, the plan made from them, and the job if it was confirmed."""

    class Status(models.TextChoices):
        PLANNING = "planning"
        PROPOSED = "proposed"
        CONFIRMED = "confirmed"
        CANCELLED = "cancelled"

    creator = models.ForeignKey(User, models.PROTECT, related_name="turns")
    game = models.ForeignKey(Game, models.PROTECT, related_name="turns")
    base = models.ForeignKey(Version, models.PROTECT, related_name="+")
    branches = models.BooleanField(default=False, help_text="It stays on its base, whichever version is current.")
    without_model = models.BooleanField(default=False, help_text="No model was connected to plan from the words.")
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="turn")
    status = models.CharField(max_length=10, choices=Status)
    created_at = models.DateTimeField(auto_now_add=True)
    words = models.TextField(blank=True, help_text="Empty when the values came from a form.")
    plan_json = StoredIfLargeField(default=dict, help_text="Once confirmed, the plan as the creator edited it.")

    objects = TurnQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["creator", "created_at"])]

    def __str__(self) -> str:
        return f"turn {self.pk} of game {self.game_id}"

    @cached_property
    def plan(self) -> Plan:
        return Plan.model_validate(self.plan_json) if self.plan_json else UNFINISHED

    @property
    def is_planning(self) -> bool:
        """A turn whose server died keeps its status, so the time counts too."""
        limit = timedelta(seconds=settings.JOB_MAX_SECONDS + settings.MODEL_DEADLINE_SECONDS)
        return self.status == self.Status.PLANNING and timezone.now() < self.created_at + limit

    @cached_property
    def last_job(self) -> Job | None:
        """The confirmed job, or the one that the creator's last Try again started."""
        job = self.job
        while job and job.ended and not job.version_id and (retry := job.retry):
            job = retry
        return job
