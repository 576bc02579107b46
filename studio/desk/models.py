from django.db import models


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
