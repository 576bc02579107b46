"""Issuing, checking and revoking keys."""

import hashlib
import hmac
import secrets
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from studio.accounts.models import User
from studio.accounts.services import service_account
from studio.api.errors import no_valid_key
from studio.api.models import ApiKey

# The service that NINEGATE_API_KEY belongs to.
BACKEND = "backend"
USE_NOTED_EVERY = timedelta(minutes=1)


def digest(secret: str) -> str:
    """Hash a key for storing. It is 256 random bits, so it needs no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue_key(*, owner: User, label: str) -> tuple[ApiKey, str]:
    """Store a new key, and return it with its secret, which is not kept."""
    secret = f"ng_{secrets.token_urlsafe(32)}"
    return ApiKey.objects.create(owner=owner, label=label, digest=digest(secret), hint=secret[:7]), secret


def revoke_key(*, key: ApiKey) -> bool:
    """False if it was revoked already."""
    return bool(ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now()))


def key_owner(secret: str) -> User | None:
    if settings.SERVICE_KEY and hmac.compare_digest(digest(secret), digest(settings.SERVICE_KEY)):
        return service_account(BACKEND)
    keys = ApiKey.objects.filter(digest=digest(secret))
    key = keys.select_related("owner__level").first()
    if key is None or not key.works:
        return None
    now = timezone.now()
    if key.last_used_at is None or now - key.last_used_at > USE_NOTED_EVERY:
        keys.update(last_used_at=now)
    return key.owner


def bearer(authorization: str) -> str:
    scheme, _, secret = authorization.partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def require_key(secret: str) -> User:
    if owner := key_owner(secret):
        return owner
    raise no_valid_key()
