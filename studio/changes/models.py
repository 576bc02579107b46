from functools import cached_property
from typing import Self

from django.db import models

from modify.plan import Plan
from studio.accounts.models import User
from studio.games.fields import StoredIfLargeField
from studio.games.models import Game, Version
from studio.jobs.models import Job


class TurnQuerySet(models.QuerySet["Turn"]):
    def planned(self) -> Self:
        return self.exclude(status=Turn.Status.PLANNING)

    def owned_by(self, user: User) -> Self:
        return self.planned().filter(creator=user, game__deleted_at=None)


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
        return Plan.model_validate(self.plan_json)
