from typing import Any

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from generation.batch.ledger import Entry
from studio.accounts.models import User
from studio.jobs.models import Job
from studio.storable import storable


def between(least: float, most: float) -> list[Any]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Batch(models.Model):
    """A list of ideas and the settings it runs under. Each run is a job, whose ending says why it stopped."""

    class Route(models.TextChoices):
        STARTER = "starter", _("Fill in a starter")
        CODE = "code", _("Write the code")

    class Purpose(models.TextChoices):
        FEED = "feed"
        GOLDEN = "golden"
        EVALUATION = "evaluation"
        # An evaluation of a review prompt: stored designs are reviewed again, and no game is made.
        REVIEW = "review"

    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = models.CharField(max_length=200)
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.FEED)
    prompt_id = models.CharField(max_length=60, blank=True, help_text="The prompt that is evaluated.")
    ideas_hash = models.CharField(max_length=64, db_index=True, help_text="Equal for batches of the same ideas.")
    setup = models.JSONField(default=dict, help_text="The model of each role and the version of each prompt.")
    created_at = models.DateTimeField(auto_now_add=True)

    route = models.CharField(_("Route"), max_length=10, choices=Route, default=Route.STARTER)
    model = models.CharField(_("Stage or model"), max_length=200, blank=True)
    calls_per_idea = models.IntegerField(_("Model calls an idea"), null=True, blank=True, validators=between(1, 100))
    plays_per_idea = models.IntegerField(_("Plays of a starter"), default=3, validators=between(1, 10))
    calls_at_once = models.IntegerField(_("Model calls at once"), default=3, validators=between(1, 16))
    gap_seconds = models.FloatField(_("Seconds between calls"), default=0.3, validators=between(0, 60))
    minutes = models.FloatField(_("Minutes a run"), default=30, validators=between(0.001, 7 * 24 * 60))

    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+", help_text="The latest run.")
    runs = models.ManyToManyField(Job, related_name="+")
    second_reviewer = models.CharField(max_length=200, blank=True, help_text="Empty: the same model, another prompt.")
    second_reviews_weighed = models.PositiveIntegerField(default=0)

    STARTER_CALLS = 8
    LIMITS = ("calls_per_idea", "plays_per_idea", "calls_at_once", "gap_seconds", "minutes")
    PAUSES = ("no_browser", "paused")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("batches:batch", args=[self.pk])

    @property
    def key(self) -> str:
        """What publishing knows the batch by."""
        return str(self.pk)

    @property
    def calls_allowed(self) -> int:
        """For one idea."""
        usual = self.STARTER_CALLS if self.route == self.Route.STARTER else settings.JOB_MAX_CALLS
        return self.calls_per_idea or usual

    @property
    def status(self) -> str:
        if self.job is None or not self.job.ended:
            return "running"
        if self.job.status == Job.Status.SUCCEEDED:
            return "finished"
        return "paused" if self.job.reason in self.PAUSES else "stopped"

    def entries(self) -> list[Entry]:
        return [Entry.model_validate(line) for line in self.items.values_list("entry_json", flat=True)]


class Item(models.Model):
    """One idea of a batch."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="items")
    number = models.PositiveIntegerField()
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="batch_item")
    decision = models.CharField(max_length=10, default="pending")
    theme = models.TextField(blank=True, help_text="Set once the design is taken, so that no other repeats it.")
    design_json = models.JSONField(null=True)
    entry_json = models.JSONField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["batch", "number"], name="one_item_per_number")]

    def __str__(self) -> str:
        return f"idea {self.number} of batch {self.batch_id}"

    @property
    def entry(self) -> Entry:
        return Entry.model_validate(self.entry_json)

    def store(self, entry: Entry, *other_fields: str) -> None:
        self.decision, self.entry_json = entry.decision, storable(entry.model_dump(mode="json"))
        self.save(update_fields=["decision", "entry_json", *other_fields])


class Case(models.Model):
    """A verdict in the evaluation sets. It outlasts its job's evidence."""

    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    idea = models.TextField()
    route = models.CharField(max_length=10)
    decision = models.CharField(max_length=10)
    reason = models.CharField(max_length=60, blank=True)
    before = models.JSONField(null=True, help_text="The Draft that was sent back, if any: with `after`, a pair.")
    after = models.JSONField(null=True, help_text="The last design, as a Draft, if it was reviewed.")

    def __str__(self) -> str:
        return f"case {self.pk}"


class Filing(models.Model):
    """Puts a case in the evaluation set of a prompt that took part in it."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="filings")
    prompt_id = models.CharField(max_length=60, db_index=True)
    prompt_version = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"case {self.case_id} under {self.prompt_id}"
