from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse
from redis import RedisError

from studio.jobs.models import Controls
from studio.jobs.queues import WORKERS_SEEN_KEY, redis


def healthz(request: HttpRequest) -> JsonResponse:
    """200 once the studio can take work: the database and Redis answer, and a worker has lately shown itself."""
    parts = {"database": False, "redis": False, "workers": False}
    try:
        Controls.objects.exists()
        parts["database"] = True
        parts["workers"] = bool(redis().exists(WORKERS_SEEN_KEY))
        parts["redis"] = True
    except (DatabaseError, RedisError):
        pass
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)
