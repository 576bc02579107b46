from django.conf import settings
from django.db import models
from django.utils import timezone


class ApiKey(models.Model):
    """Acts as its owner, a creator or a service. The secret itself is never stored."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="api_keys")
    label = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=12)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.label} ({self.hint}…)"

    @property
    def works(self) -> bool:
        """Switching an account on again does not bring back the keys that it had."""
        off_at = self.owner.switched_off_at
        return self.revoked_at is None and self.owner.is_active and (off_at is None or off_at < self.created_at)


class Receipt(models.Model):
    """What the first request with an idempotency key made."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    key = models.CharField(max_length=200)
    fingerprint = models.CharField(max_length=64)
    # The id of the job or plan; null while the first request is still at work.
    result_id = models.BigIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "key"], name="one_receipt_per_key")]

    def __str__(self) -> str:
        return self.key
