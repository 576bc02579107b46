"""Whether the studio can do its work, and what a page says when it cannot."""

import errno
import shutil
import sys
from contextlib import suppress

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.sessions.models import Session
from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError, connection, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.defaults import server_error
from redis import RedisError

from studio.games.storage_probe import storage_fault
from studio.jobs.queues import WORKERS_SEEN_KEY, redis

LOCK_WAIT_MS = 3000
RETRY_SECONDS = 10
# SQLite can still overwrite its log on a full disk, but nothing can grow.
MIN_FREE_BYTES = 1024 * 1024
DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO)


def database_takes_writes() -> bool:
    """Reading proves little: it works under a lock, on a full disk and on a standby."""
    is_sqlite = connection.vendor == "sqlite"
    try:
        with connection.cursor() as cursor:
            if is_sqlite:
                usual_wait = cursor.execute("PRAGMA busy_timeout").fetchone()[0]
                cursor.execute(f"PRAGMA busy_timeout = {LOCK_WAIT_MS}")
            try:
                with transaction.atomic():
                    if not is_sqlite:
                        cursor.execute(f"SET LOCAL statement_timeout = {LOCK_WAIT_MS}")
                    # A session that has expired already is a row that nothing reads.
                    Session.objects.update_or_create(pk="health", defaults={"expire_date": timezone.now()})
            finally:
                if is_sqlite:
                    cursor.execute(f"PRAGMA busy_timeout = {usual_wait}")
    except DatabaseError:
        return False
    return not is_sqlite or shutil.disk_usage(settings.DATA_DIR).free >= MIN_FREE_BYTES


def health() -> dict[str, bool]:
    """Whether the database and the storage take writes, Redis answers, and a worker has lately shown itself."""
    parts = {"database": database_takes_writes(), "storage": not storage_fault(), "redis": False, "workers": False}
    with suppress(RedisError):
        parts["workers"] = bool(redis().exists(WORKERS_SEEN_KEY))
        parts["redis"] = True
    return parts


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    parts = health()
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)


def is_outage(error: BaseException | None) -> bool:
    """Whether the database, the disk or the storage is at fault, and not the request or our code."""
    if isinstance(error, OperationalError | InterfaceError) or getattr(error, "errno", None) in DISK_ERRORS:
        return True
    from_storage = isinstance(error, OSError) or type(error).__module__.startswith("boto")
    return from_storage and bool(storage_fault(afresh=True))


def failure_page(request: HttpRequest) -> HttpResponse:
    """Django's handler500, so that it also covers what middleware raises."""
    if not is_outage(sys.exception()):
        return server_error(request)
    return HttpResponse(render_to_string("503.html"), status=503, headers={"Retry-After": str(RETRY_SECONDS)})
