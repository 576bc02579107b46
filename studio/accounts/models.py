from django.contrib.auth.models import AbstractUser
from django.db import models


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


class SignInAttempt(models.Model):
    """A recent try at a password that has not been followed by a right one."""

    name = models.CharField(max_length=150, db_index=True)
    address = models.CharField(max_length=64, db_index=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"{self.name} from {self.address}"
