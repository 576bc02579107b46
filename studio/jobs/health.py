from contextlib import suppress

from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse
from redis import RedisError

from studio.jobs.models import Controls
from studio.jobs.queues import WORKERS_SEEN_KEY, redis


def health() -> dict[str, bool]:
    """Whether the database and Redis answer, and a worker has lately shown itself."""
    parts = {"database": False, "redis": False, "workers": False}
    with suppress(DatabaseError):
        Controls.objects.exists()
        parts["database"] = True
    with suppress(RedisError):
        parts["workers"] = bool(redis().exists(WORKERS_SEEN_KEY))
        parts["redis"] = True
    return parts


def healthz(request: HttpRequest) -> JsonResponse:
    parts = health()
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)
