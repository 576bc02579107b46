import uuid
from functools import cached_property
from typing import Self

from django.core.validators import MinValueValidator
from django.db import models

from generation.llm import Call
from generation.runner.outcome import Outcome
from generation.runner.store import BUNDLE
from harness.messages import Message
from harness.verdict import Verdict
from studio.accounts.models import User
from studio.games.evidence import HasEvidence
from studio.games.fields import StoredField, StoredIfLargeField, StoredIfPicturesField
from studio.games.models import Game, Version
from studio.jobs.spending import Spending, spending_of


def new_trace_id() -> str:
    return uuid.uuid4().hex


class JobQuerySet(models.QuerySet["Job"]):
    def readable_by(self, user: User) -> Self:
        return self if user.is_staff else self.filter(owner=user)

    def active(self) -> Self:
        return self.filter(status__in=Job.ACTIVE)

    def in_line(self) -> Self:
        """The jobs that will give their game its next current version. A game's run one by one, oldest first."""
        return self.active().exclude(base_version=None).exclude(placement=Job.Placement.ASIDE)

    def behind_another(self) -> Self:
        ahead = Job.objects.in_line().filter(game=models.OuterRef("game"), pk__lt=models.OuterRef("pk"))
        return self.in_line().filter(models.Exists(ahead))

    def light(self) -> Self:
        """For lists: without the long columns."""
        return self.defer("input", "result")


class Job(models.Model):
    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SUCCEEDED = "succeeded"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Queue(models.TextChoices):
        PEOPLE = "people"
        BACKGROUND = "background"

    class Placement(models.TextChoices):
        """Where a job's version goes in its game's history."""

        # On top of the version that is current when the job runs.
        CURRENT = "current"
        # On top of a base that was chosen on purpose.
        BRANCH = "branch"
        # Beside the creator's work: it never becomes the current version.
        ASIDE = "aside"

    ACTIVE = (Status.QUEUED, Status.RUNNING)
    # The kinds that run a graph, step by step. The others are reviews.
    MAKING = ("create", "check", "change", "batch_idea")

    owner = models.ForeignKey(User, models.PROTECT, related_name="jobs")
    kind = models.CharField(max_length=20)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    queue = models.CharField(max_length=10, choices=Queue)
    trace_id = models.CharField(max_length=200, default=new_trace_id, db_index=True)
    charged = models.BooleanField(default=False, help_text="It counts against the owner's daily quota.")
    refunded = models.BooleanField(default=False)

    game = models.ForeignKey(Game, models.PROTECT, null=True, related_name="jobs")
    base_version = models.ForeignKey(Version, models.PROTECT, null=True, related_name="+")
    version = models.OneToOneField(Version, models.PROTECT, null=True, related_name="job")
    placement = models.CharField(max_length=10, choices=Placement, default=Placement.CURRENT)
    rerun_of = models.ForeignKey("self", models.PROTECT, null=True, related_name="reruns")
    batch = models.ForeignKey("batches.Batch", models.PROTECT, null=True, related_name="jobs")
    idea_number = models.PositiveIntegerField(null=True, help_text="The line of its batch's ledger that it counts in.")

    model = models.CharField(max_length=200, blank=True, help_text="A stage or a model; empty for the default.")
    max_calls = models.PositiveIntegerField(null=True)
    max_dollars = models.FloatField(null=True)
    deadline = models.DateTimeField(null=True)

    lease_number = models.PositiveIntegerField(default=0, help_text="Only the holder of the latest lease may write.")
    lost_leases = models.PositiveIntegerField(default=0)
    lease_until = models.DateTimeField(null=True, help_text="Until then, some process is seeing to it.")
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True, db_index=True)

    call_count = models.PositiveIntegerField(default=0)
    prompt_tokens = models.PositiveBigIntegerField(default=0)
    completion_tokens = models.PositiveBigIntegerField(default=0)
    cost = models.FloatField(null=True, default=0, help_text="In dollars; null once any call's price is unknown.")

    reason = models.CharField(max_length=60, blank=True)
    infra = models.BooleanField(default=False)
    message_json = models.JSONField(null=True)
    words = models.TextField(blank=True, help_text="The idea or the change that was asked for.")
    result = StoredIfPicturesField(default=dict)
    input = StoredIfLargeField(default=dict)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["status", "-id"]),
            models.Index(fields=["kind", "-id"]),
            models.Index(fields=["owner", "created_at"]),
            models.Index(fields=["owner", "status"]),
        ]

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"

    @property
    def ended(self) -> bool:
        return self.status not in self.ACTIVE

    @property
    def message(self) -> Message | None:
        return Message.model_validate(self.message_json) if self.message_json else None

    @property
    def outcome(self) -> Outcome | None:
        """None until it has ended."""
        message = self.message
        return Outcome(reason=self.reason or None, infra=self.infra, message=message) if message else None

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    @property
    def base_moved(self) -> bool:
        """Whether it belongs on the current version, and its base is no longer that."""
        if self.placement != self.Placement.CURRENT or self.base_version_id is None:
            return False
        return not Game.objects.filter(pk=self.game_id or 0, head=self.base_version_id).exists()

    @property
    def waits_in_line(self) -> bool:
        return Job.objects.behind_another().filter(pk=self.pk).exists()

    @property
    def retry(self) -> "Job | None":
        """The job that Try again made of this one. An admin's rerun of a creator's job is not one."""
        reruns = Job.objects.light().filter(rerun_of=self).order_by("pk")
        aside = self.Placement.ASIDE
        return (reruns if self.placement == aside else reruns.exclude(placement=aside)).first()

    def with_earlier_tries(self) -> list[int]:
        """Its id, and those of the jobs that it tried again, latest first."""
        ids, earlier = [self.pk], self.rerun_of_id
        while earlier:
            ids.append(earlier)
            earlier = Job.objects.values_list("rerun_of", flat=True).get(pk=earlier)
        return ids

    @cached_property
    def spent(self) -> Spending:
        """By this job and the earlier tries together."""
        return spending_of(ModelCall.objects.filter(job__in=self.with_earlier_tries()))

    @cached_property
    def verdict(self) -> Verdict | None:
        """On the version that it made, or else on the last build that it had judged."""
        judged = self.version.build if self.version else self.last_judged()
        return judged.verdict if judged and judged.verdict_json else None

    def last_judged(self) -> "Step | None":
        return self.steps.exclude(verdict_json=None).last()

    def last_play(self) -> "Step | None":
        """The last step whose bundle is kept. If the job failed, that bundle is unverified."""
        steps = self.steps.exclude(evidence=[]).order_by("-number")
        return next((step for step in steps if BUNDLE in step.evidence_names), None)


class Step(HasEvidence):
    """A finished node: checkpoint, progress log and audit trail in one."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="steps")
    number = models.PositiveIntegerField()
    node = models.CharField(max_length=40)
    edge = models.CharField(max_length=40)
    next_node = models.CharField(max_length=40)
    duration_ms = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    failed_gates = models.CharField(max_length=9, blank=True, help_text='Their letters, as in "BH".')
    title_json = models.JSONField()
    note_json = models.JSONField(null=True)
    verdict_json = models.JSONField(null=True)
    state = StoredField(help_text="Empty once it has been erased.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["job", "number"], name="one_step_per_number")]

    def __str__(self) -> str:
        return f"step {self.number} of job {self.job_id}"

    @property
    def title(self) -> Message:
        return Message.model_validate(self.title_json)

    @property
    def note(self) -> Message | None:
        return Message.model_validate(self.note_json) if self.note_json else None

    @property
    def verdict(self) -> Verdict | None:
        return Verdict.model_validate(self.verdict_json) if self.verdict_json else None


class ModelCall(models.Model):
    """One request to a model, answered or not. Planning a change makes calls with no job."""

    owner = models.ForeignKey(User, models.PROTECT, related_name="calls")
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="calls")
    game = models.ForeignKey(Game, models.PROTECT, null=True, related_name="+", help_text="What a plan was about.")
    step_number = models.PositiveIntegerField(null=True, help_text="Null if it ended after its worker lost the job.")
    created_at = models.DateTimeField(auto_now_add=True)
    role = models.CharField(max_length=20)
    model = models.CharField(max_length=200)
    prompt_id = models.CharField(max_length=60)
    prompt_version = models.PositiveIntegerField()
    prompt_tokens = models.PositiveIntegerField(default=0)
    completion_tokens = models.PositiveIntegerField(default=0)
    cost = models.FloatField(null=True, help_text="In dollars; null if the price is unknown.")
    duration_ms = models.PositiveIntegerField()
    status = models.CharField(max_length=10)
    call_json = StoredIfLargeField()

    class Meta:
        ordering = ["id"]
        indexes = [
            # These two hold all that `spending` adds up, so that it never reads the large rows.
            models.Index(fields=["created_at", "cost", "prompt_tokens", "completion_tokens", "status"]),
            models.Index(fields=["owner", "created_at", "cost", "prompt_tokens", "completion_tokens", "status"]),
            models.Index(fields=["prompt_id"]),
            models.Index(fields=["model"]),
            models.Index(fields=["status"]),
        ]

    def __str__(self) -> str:
        return f"{self.role} call {self.pk}"

    @cached_property
    def call(self) -> Call:
        """The whole record, with the request and the reply."""
        return Call.model_validate(self.call_json)


class Controls(models.Model):
    """The admins' switches for the whole studio. There is one row."""

    paused = models.BooleanField(default=False)
    daily_cap_dollars = models.FloatField(null=True, blank=True, validators=[MinValueValidator(0)])
    retention_days = models.PositiveIntegerField(null=True, blank=True, default=30)
    auto_approve = models.BooleanField(default=False)
    allows_links = models.BooleanField(default=True)

    def __str__(self) -> str:
        return "studio controls"

    @classmethod
    def load(cls) -> "Controls":
        return cls.objects.get_or_create(pk=1)[0]
