from django.db import models

from studio.accounts.models import User


class AuditEntry(models.Model):
    """Something that a person decided. With no `by`, the studio did it by itself."""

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
