from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from harness.messages import Message, say
from studio.games.fields import StoredIfLargeField
from studio.web.wording import as_message, clock_time


class Dispatch(models.Model):
    """A job as the backend knows it. Its ids are kept here, per service, and never mixed with ours."""

    service = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    job = models.OneToOneField("jobs.Job", on_delete=models.CASCADE, related_name="dispatch")
    trace_id = models.CharField(max_length=200)
    # By wire name, each a number or a string as it came.
    their_ids = models.JSONField()
    callback_url = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["service", "trace_id"])]

    def __str__(self) -> str:
        return self.trace_id


class Callback(models.Model):
    """A dispatch's one result. The body is fixed when the job ends, so every attempt sends the same bytes."""

    class Status(models.TextChoices):
        PENDING = "pending", _("Waiting")
        DELIVERED = "delivered", _("Delivered")
        ABANDONED = "abandoned", _("Given up")

    dispatch = models.OneToOneField(Dispatch, on_delete=models.CASCADE, related_name="callback")
    text = StoredIfLargeField(default=str)
    failure_reason = models.CharField(max_length=100, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    attempts = models.PositiveIntegerField(default=0)
    started_at = models.DateTimeField(default=timezone.now)
    next_attempt_at = models.DateTimeField(default=timezone.now)
    delivered_at = models.DateTimeField(null=True)
    last_error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["status", "next_attempt_at"])]

    def __str__(self) -> str:
        return f"Callback for {self.dispatch}"

    @property
    def body(self) -> bytes:
        return str(self.text).encode()

    @property
    def facts(self) -> list[Message]:
        status = as_message(self.Status(self.status).label)
        return [say("The callback sent at {time} is now: {status}.", time=clock_time(self.started_at), status=status)]
