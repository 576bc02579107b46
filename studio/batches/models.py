from typing import Any, Literal, get_args

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from pydantic import Field

from generation.asks import Ask, Label
from generation.review.findings import Finding
from generation.runner.outcome import Outcome
from harness.messages import Message, say
from harness.verdict import Record
from studio.accounts.models import User
from studio.database.storable import storable
from studio.gallery.models import Submission, SubmissionQuerySet
from studio.jobs.models import Job, JobQuerySet

# The checks on the reviewer. Each is also a kind of job.
Recheck = Literal["second_review", "drift"]
CHECKS: tuple[Recheck, ...] = get_args(Recheck)
SECOND_PROMPT = "review-second"


def between(least: float, most: float) -> list[Any]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Batch(models.Model):
    """A list of ideas and the settings it runs under. Its work is done by jobs, in one run or several."""

    class Route(models.TextChoices):
        STARTER = "starter", _("Fill in a starter")
        CODE = "code", _("Write the code")

    class Purpose(models.TextChoices):
        FEED = "feed"
        GOLDEN = "golden"
        EVALUATION = "evaluation"
        # An evaluation of a review prompt: stored designs are reviewed again, and no game is made.
        REVIEW = "review"
        # A few golden ideas, to compare models on.
        TRIAL = "trial"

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
    dollars = models.FloatField(null=True, blank=True, validators=between(0.01, 100), help_text="A trial's limit.")

    run_count = models.PositiveIntegerField(default=0, help_text="The fields below are of the latest.")
    started_at = models.DateTimeField(default=timezone.now)
    deadline = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, db_index=True)
    reason = models.CharField(max_length=60, blank=True, help_text="Why it stopped, or is stopping.")
    message_json = models.JSONField(null=True)
    earlier_ms = models.PositiveBigIntegerField(default=0, help_text="The time of the runs before it.")
    next_call_at = models.DateTimeField(default=timezone.now)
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
    def idea_kind(self) -> str:
        """The kind of job that decides an idea."""
        return "evaluation" if self.purpose == self.Purpose.REVIEW else "batch_idea"

    @property
    def status(self) -> str:
        if self.ended_at is None:
            return "stopping" if self.reason else "running"
        return "finished" if not self.reason else "paused" if self.reason in self.PAUSES else "stopped"

    @property
    def message(self) -> Message | None:
        return Message.model_validate(self.message_json) if self.message_json else None

    @property
    def duration_ms(self) -> int:
        return self.earlier_ms + round(((self.ended_at or timezone.now()) - self.started_at).total_seconds() * 1000)

    @property
    def facts(self) -> list[Message]:
        """What Stop and Run again rest on."""
        if self.ended_at or self.reason:
            return [say("Run {run} of the batch has stopped or finished.", run=self.run_count)]
        return [say("Run {run} of the batch is under way.", run=self.run_count)]

    def this_run(self) -> JobQuerySet:
        """The jobs that the latest run started, in the order they ended."""
        return Job.objects.filter(batch=self, created_at__gte=self.started_at).order_by("finished_at")

    def failed_reviews(self) -> SubmissionQuerySet:
        """The accepts that wait in the queue with a review before publishing that failed."""
        waiting = Submission.objects.live().filter(batch=self.key, status=Submission.Status.WAITING)
        return waiting.filter(content_review=Submission.Review.FAILED)

    def ask_to_stop(self, why: Outcome) -> bool:
        """The run ends once its jobs have. The first reason stands; False if this one is not the first."""
        running = Batch.objects.filter(pk=self.pk, ended_at=None, reason="")
        first = running.update(reason=why.reason, message_json=storable(why.message.model_dump()))
        self.refresh_from_db()
        return bool(first)


class Details(Record):
    """What the job that judged an idea found out about it."""

    title: str = ""
    starter: str = ""
    fits_idea: bool = True
    label: Label | None = None
    asks: list[Ask] = []
    structure_ok: bool = False
    runnable_ok: bool = False
    findings: list[Finding] | None = Field(None, description="Null if no model reviewed the design.")
    round: int = 0
    repairs: int = 0
    panel_scores: dict[str, float] = {}


class ItemQuerySet(models.QuerySet["Item"]):
    def decided(self) -> Any:
        """With each one's `decision`, from its latest job. A cancelled job says nothing about its idea."""
        return self.annotate(
            decision=models.Case(
                models.When(job__status=Job.Status.SUCCEEDED, then=models.Value("accept")),
                models.When(job__infra=True, then=models.Value("infra")),
                models.When(job__status=Job.Status.FAILED, then=models.Value("kill")),
                default=models.Value("pending"),
            )
        )


class Item(models.Model):
    """One idea of a batch. Every job that it causes has the batch, and this number as its `idea_number`."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="items")
    number = models.PositiveIntegerField()
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="batch_item")
    idea = models.TextField()
    expected = models.CharField(max_length=10, blank=True)
    theme = models.TextField(blank=True, help_text="Set once the design is taken, so that no other repeats it.")
    design_json = models.JSONField(null=True)
    details = models.JSONField(default=dict)

    objects = ItemQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["batch", "number"], name="one_item_per_number")]

    def __str__(self) -> str:
        return f"idea {self.number} of batch {self.batch_id}"


class CallSlot(models.Model):
    """A model call of a batch that is in flight, or about to be."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="+")
    lease_number = models.PositiveIntegerField()
    starts_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"call slot of job {self.job_id}"


class Case(models.Model):
    """A verdict in the evaluation sets. It outlasts its job's evidence."""

    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    idea = models.TextField()
    route = models.CharField(max_length=10)
    decision = models.CharField(max_length=10)
    reason = models.CharField(max_length=60, blank=True)
    before = models.JSONField(null=True, help_text="The Proposal that was sent back, if any: with `after`, a pair.")
    after = models.JSONField(null=True, help_text="The last design, as a Proposal, if it was reviewed.")

    def __str__(self) -> str:
        return f"case {self.pk}"


class Filing(models.Model):
    """Puts a case in the evaluation set of a prompt that took part in it."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="filings")
    prompt_id = models.CharField(max_length=60, db_index=True)
    prompt_version = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"case {self.case_id} under {self.prompt_id}"
