from django.db import models

from studio.accounts.models import User


class AuditEntry(models.Model):
    """Something that an admin did. With no `by`, the studio did it by itself."""

    created_at = models.DateTimeField(auto_now_add=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.JSONField(help_text="A message.")
    link = models.CharField(max_length=200, blank=True, db_index=True)

    def __str__(self) -> str:
        return f"audit entry {self.pk}"


class Alert(models.Model):
    """A banner on every admin page. Dismissing it deletes it; the audit log keeps its text."""

    message = models.JSONField()
    link = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return f"alert {self.pk}"


class Tally(models.Model):
    """One day's counts for one gate, model or prompt version, so that the dashboard never reads the jobs."""

    class Subject(models.TextChoices):
        JOBS = "jobs"
        GATE = "gate"
        MODEL = "model"
        PROMPT = "prompt"

    day = models.DateField()
    subject = models.CharField(max_length=10, choices=Subject)
    name = models.CharField(max_length=300)
    passed = models.PositiveIntegerField(default=0)
    failed = models.PositiveIntegerField(default=0)
    undecided = models.PositiveIntegerField(default=0, help_text="A skipped gate, or a job that ended as infra.")
    first_try = models.PositiveIntegerField(default=0, help_text="Passed with no repair.")
    calls = models.PositiveIntegerField(default=0)
    unpriced_calls = models.PositiveIntegerField(default=0)
    tokens = models.PositiveBigIntegerField(default=0)
    cost = models.FloatField(default=0, help_text="Dollars, for the calls whose price is known.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "subject", "name"], name="one_tally_a_day")]

    def __str__(self) -> str:
        return f"{self.subject} {self.name} on {self.day}"
