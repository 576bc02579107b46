"""Signing in, with a limit on wrong passwords, and the guard on admins' pages."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth import authenticate, login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from harness.messages import say
from studio.accounts.models import SignInAttempt, User
from studio.accounts.services import person_named
from studio.refusals import Refused

WINDOW_MINUTES = 15
# The limit on a name alone is the highest, so that one stranger cannot lock its owner out.
TRIES_PER_NAME_AND_ADDRESS = 5
TRIES_PER_ADDRESS = 30
TRIES_PER_NAME = 100


def client_address(request: HttpRequest) -> str:
    """Behind a proxy, the last forwarded address: the earlier ones are whatever the client claimed."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_PROXY else ""
    return (forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", ""))[:64]


def sign_in(request: HttpRequest, *, name: str, password: str) -> User:
    """Start a session, or raise Refused: `invalid` for a wrong name or password, `throttled` after too many."""
    name, address = User.normalize_username(name.strip())[:150], client_address(request)
    attempts = SignInAttempt.objects
    attempts.filter(created_at__lt=timezone.now() - timedelta(minutes=WINDOW_MINUTES)).delete()
    # Stored before it is counted, so that tries sent at the same moment count against each other.
    attempt = attempts.create(name=name.lower()[:150], address=address)
    own = attempts.filter(name=attempt.name, address=address)
    if (
        own.count() > TRIES_PER_NAME_AND_ADDRESS
        or attempts.filter(address=address).count() > TRIES_PER_ADDRESS
        or attempts.filter(name=attempt.name).count() > TRIES_PER_NAME
    ):
        attempt.delete()
        message = say("Too many wrong passwords. Try again in {minutes} minutes.", minutes=WINDOW_MINUTES)
        raise Refused("throttled", message, retry_after_seconds=WINDOW_MINUTES * 60)
    known = person_named(name)
    user = authenticate(request, username=known.username if known else name, password=password)
    if not isinstance(user, User):
        raise Refused("invalid", say("The name or the password is wrong."))
    own.delete()
    login(request, user)
    return user


def admin_required(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Give a creator 403. The middleware has sent a stranger to sign in."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not (isinstance(request.user, User) and request.user.is_staff):
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return guarded
