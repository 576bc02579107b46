from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class Level(models.Model):
    """What a person may use. An empty limit means no limit."""

    name = models.CharField(max_length=40, unique=True)
    daily_quota = models.PositiveIntegerField(null=True, blank=True)
    jobs_at_once = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class User(AbstractUser):
    """A person, or a service that cannot sign in. `is_staff` makes an admin."""

    level = models.ForeignKey(Level, models.PROTECT, related_name="users")
    is_service = models.BooleanField(default=False)
    switched_off_at = models.DateTimeField(null=True, help_text="No session, link or key from before it works.")
    link_made_at = models.DateTimeField(null=True, help_text="Only the password link made then works.")
    link_made_by = models.ForeignKey("self", models.SET_NULL, null=True, related_name="linked_people")

    def save(self, *, update_fields: Any = None, **options: Any) -> None:
        if not self.is_active:
            self.switched_off_at = timezone.now()
            update_fields = update_fields and [*update_fields, "switched_off_at"]
        super().save(update_fields=update_fields, **options)
        if not (self.is_active and self.is_staff):
            # Whoever made a link may have kept it, and could take the account with it.
            self.linked_people.update(link_made_at=timezone.now(), link_made_by=None)

    def get_session_auth_hash(self) -> str:
        return f"{super().get_session_auth_hash()}{self.switched_off_at or ''}"


class SignInAttempt(models.Model):
    """A recent try at a password that has not been followed by a right one."""

    name = models.CharField(max_length=150, db_index=True)
    address = models.CharField(max_length=64, db_index=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"{self.name} from {self.address}"
