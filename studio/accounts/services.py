"""Inviting people, making their password links, and services' accounts."""

from typing import Any

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from harness.messages import say
from studio.accounts.models import Level, User
from studio.data_dir import last_address
from studio.database.search import matching
from studio.refusals import Refused


def unlimited_level() -> Level:
    return Level.objects.filter(daily_quota=None, jobs_at_once=None).first() or Level.objects.create(name="no limits")


def person_named(name: str) -> User | None:
    """In whatever case it is typed."""
    people = User.objects.all()
    return people.filter(username=name).first() or people.filter(matching("username", name, whole=True)).first()


def invite(*, name: str, admin: bool = False, level: Level | None = None) -> User:
    """Add a person with no password, or find the one of that name. It never takes a right away."""
    name = User.normalize_username(name.strip())
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError:
        raise Refused(
            "invalid", say("A name has 1 to 150 letters, digits or any of @ . + - _, and no spaces.")
        ) from None
    first_level = level or (unlimited_level() if admin else Level.objects.earliest("id"))
    defaults = {"password": make_password(None), "level": first_level}
    user = person_named(name) or User.objects.get_or_create(username=name, defaults=defaults)[0]
    user.is_staff |= admin
    user.is_active = True
    user.level = level or user.level
    user.save(update_fields=["is_staff", "is_active", "level"])
    return user


class PasswordTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)}{user.link_made_at or ''}{user.switched_off_at or ''}"


def password_path(user: User, *, by: User | None = None) -> str:
    """Make the link at which the person sets their password, in place of any earlier one.

    It works for a week, until they use it, sign in or are switched off, or until `by` is no longer an admin.
    """
    user.link_made_at, user.link_made_by = timezone.now(), by
    user.save(update_fields=["link_made_at", "link_made_by"])
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("web:set_password", args=[uid, PasswordTokens().make_token(user)])


def password_link(user: User) -> str:
    return (settings.PUBLIC_URL or last_address(settings.DATA_DIR)) + password_path(user)


def first_admin() -> User | None:
    """The admin who has yet to set a password, while no admin has one."""
    admins = User.objects.filter(is_staff=True, is_active=True)
    if admins.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists():
        return None
    if waiting := admins.order_by("id").first():
        return waiting
    # A creator who was invited under this name must not become an admin by it.
    return invite(name=f"admin-{User.objects.count()}" if person_named("admin") else "admin", admin=True)


def service_account(name: str) -> User:
    """The owner of work that no person asked for. No person's name has a colon, so the two never meet."""
    defaults = {"password": make_password(None), "is_service": True, "level": unlimited_level}
    return User.objects.get_or_create(username=f"service:{name}", defaults=defaults)[0]
