from typing import Self

from django.db import models

from harness.play.person import Play
from modify.reported import NOT_REPRODUCED
from studio.accounts.models import User
from studio.changes.models import Turn
from studio.games.fields import StoredField
from studio.games.models import Version
from studio.jobs.models import Job

MAX_ERROR_CHARS = 300


class ProblemQuerySet(models.QuerySet["Problem"]):
    def owned_by(self, user: User) -> Self:
        return self.filter(version__game__owner=user, version__game__deleted_at=None)


class Problem(models.Model):
    """One report in words, or all the times that a version stopped with the same error. It keeps one play."""

    class NoPlay(models.TextChoices):
        NONE = "none"
        TOO_LONG = "too_long"
        TYPED = "typed"

    version = models.ForeignKey(Version, models.PROTECT, related_name="problems")
    key = models.CharField(max_length=64, help_text="The same for equal errors, and for a report that is sent twice.")
    words = models.TextField(blank=True)
    error = models.CharField(max_length=MAX_ERROR_CHARS, blank=True, help_text="As the player's browser gave it.")
    play_json = StoredField(default=str)
    play_ms = models.PositiveIntegerField(default=0)
    no_play = models.CharField(max_length=10, choices=NoPlay, blank=True, help_text="Why there is none.")
    by_creator = models.PositiveIntegerField(default=0)
    by_visitors = models.PositiveIntegerField(default=0)
    turn = models.ForeignKey(Turn, models.SET_NULL, null=True, related_name="problems", help_text="Its latest fix.")
    met_at = models.DateTimeField(help_text="The last time.")

    objects = ProblemQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "key"], name="one_problem_per_key")]

    def __str__(self) -> str:
        return f"problem {self.pk} of version {self.version_id}"

    @property
    def play(self) -> Play:
        return Play.model_validate_json(self.play_json)

    @property
    def job(self) -> Job | None:
        return self.turn.last_job if self.turn else None

    @property
    def was_not_reproduced(self) -> bool:
        return self.job is not None and self.job.reason == NOT_REPRODUCED

    @property
    def can_be_fixed(self) -> bool:
        """An error's text alone is not given to a model: anyone can send one."""
        return bool(self.words) or not self.no_play


class Sending(models.Model):
    """A visitor sent an error lately. It names no game and no problem, and goes once it no longer counts."""

    visitor = models.CharField(max_length=64, db_index=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"sending {self.pk}"
