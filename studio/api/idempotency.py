"""The same idempotency key again gives what the first request made, and pays for nothing."""

import json
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from pydantic import BaseModel

from harness.project.files import checksum
from studio.accounts.models import User
from studio.api.errors import ApiError
from studio.api.models import Receipt


def once(owner: User, key: str | None, body: BaseModel, make: Callable[[], int], *, field: str) -> int:
    """The id that `make` returned for this key. A request that fails does not use its key up.

    Inside a transaction, a racing twin waits and gets the same id. Outside one, as around a model call, it gets 409.
    """
    if not key:
        return make()
    # Without the defaults, so that a retry still matches after a release has added a field.
    given = body.model_dump(mode="json", exclude_defaults=True)
    fingerprint = checksum(json.dumps([type(body).__name__, given], sort_keys=True))
    receipts = Receipt.objects.filter(owner=owner, key=key)
    # No model call starts after the first of these, or outlasts the second. Beyond that, the process must have died.
    longest_request = timedelta(seconds=settings.JOB_MAX_SECONDS + settings.MODEL_DEADLINE_SECONDS)
    receipts.filter(result_id=None, created_at__lt=timezone.now() - longest_request).delete()
    receipt, is_first = Receipt.objects.get_or_create(owner=owner, key=key, defaults={"fingerprint": fingerprint})
    if receipt.fingerprint != fingerprint:
        raise ApiError(422, "idempotency_mismatch", f"{field}: it was used before, with another body.", fields=[field])
    if receipt.result_id is not None:
        return receipt.result_id
    if not is_first:
        raise ApiError(409, "in_progress", "The first request with this key is still at work.", retry_after_seconds=1)
    try:
        result_id = make()
    except Exception:
        if not transaction.get_connection().in_atomic_block:
            receipts.delete()
        raise
    receipts.update(result_id=result_id)
    return result_id
