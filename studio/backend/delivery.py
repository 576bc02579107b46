"""Sends callbacks until the backend has taken them. It needs only the database, and may run on many machines."""

import hashlib
import hmac
import json
import logging
import threading
import time
from collections import Counter
from collections.abc import Collection
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import timedelta

import httpx2
from django.conf import settings
from django.db import DatabaseError, close_old_connections, connection
from django.db.models import F, Min
from django.utils import timezone

from harness.origins import is_allowed, origin_of
from studio.backend.models import Callback
from studio.server.logs import tracing

logger = logging.getLogger(__name__)

# Each receiver has senders of its own, so that one that hangs keeps no other waiting.
SENDERS_PER_URL = 4
SENDERS_PER_ORIGIN = 32
POLL_SECONDS = 0.2
TIMEOUT_SECONDS = 10
MAX_PAUSE_SECONDS = 60
MAX_REPLY_BYTES = 1024 * 1024
RETRY_FOR = timedelta(days=1)
# A sender that dies in mid-attempt leaves its callback to another after this long.
LEASE = timedelta(seconds=30)


def sign(body: bytes) -> str:
    return hmac.new(settings.CALLBACK_SECRET.encode(), body, hashlib.sha256).hexdigest()


def refusal_in(status: int, reply: str) -> str | None:
    """Why a reply is not a delivery, or None if it is one. The backend reports its failures inside HTTP 200."""
    if not 200 <= status < 300:
        return f"HTTP {status}"
    try:
        envelope = json.loads(reply.removeprefix("\ufeff"), strict=False)
    except (ValueError, RecursionError):
        return None
    code = envelope.get("code") if isinstance(envelope, dict) else None
    if code is None or str(code) == "0":
        return None
    return f"code {code!r}: {envelope.get('msg')!r}"


def post(client: httpx2.Client, url: str, body: bytes) -> str | None:
    """Make one attempt, and return why it failed, if it did."""
    if not is_allowed(url, settings.CALLBACK_ORIGINS):
        return "The address is no longer among NINEGATE_CALLBACK_ORIGINS."
    headers = {
        **settings.CALLBACK_HEADERS,
        "Content-Type": "application/json; charset=utf-8",
        settings.CALLBACK_SIGNATURE_HEADER: sign(body),
    }
    deadline = time.monotonic() + TIMEOUT_SECONDS
    reply = b""
    try:
        with client.stream("POST", url, content=body, headers=headers) as response:
            for chunk in response.iter_bytes():
                reply += chunk
                if len(reply) > MAX_REPLY_BYTES or time.monotonic() > deadline:
                    return "The reply did not end."
    except (httpx2.HTTPError, UnicodeError) as error:  # The second is a header that is not ASCII.
        return f"{type(error).__name__}: {error}"
    return refusal_in(response.status_code, reply.decode(response.encoding or "utf-8", errors="replace"))


def pause_after(attempts: int) -> timedelta:
    return timedelta(seconds=min(2 ** (attempts - 1), MAX_PAUSE_SECONDS))


def claim_due(sending: Collection[str] = ()) -> list[Callback]:
    """Lease the callbacks whose receivers have a sender free. `sending` holds the URL of each attempt under way."""
    now = timezone.now()
    due = Callback.objects.filter(status=Callback.Status.PENDING, next_attempt_at__lte=now)
    to_url, to_origin = Counter(sending), Counter(map(origin_of, sending))
    claimed = []
    urls = due.values_list("dispatch__callback_url").annotate(tries=Min("attempts"), since=Min("next_attempt_at"))
    for url, _, _ in list(urls.order_by("tries", "since")):
        origin = origin_of(url)
        if room := min(SENDERS_PER_URL - to_url[url], SENDERS_PER_ORIGIN - to_origin[origin]):
            waiting = due.filter(dispatch__callback_url=url).order_by("attempts", "next_attempt_at")
            for callback_id in list(waiting.values_list("pk", flat=True)[:room]):
                if due.filter(pk=callback_id).update(next_attempt_at=now + LEASE, attempts=F("attempts") + 1):
                    claimed.append(callback_id)
                    to_origin[origin] += 1
    return list(Callback.objects.select_related("dispatch").filter(pk__in=claimed))


def attempt(client: httpx2.Client, callback: Callback) -> None:
    with tracing(callback.dispatch.trace_id):
        record_attempt(callback, post(client, callback.dispatch.callback_url, callback.body))


def record_attempt(callback: Callback, error: str | None) -> None:
    now = timezone.now()
    row = Callback.objects.filter(pk=callback.pk)
    if error is None:
        row.update(status=Callback.Status.DELIVERED, delivered_at=now, last_error="")
        logger.info("The callback was delivered.")
        return
    # The day is checked only after an attempt, so a studio that was off for longer still tries.
    expired = now > callback.started_at + RETRY_FOR
    row.filter(status=Callback.Status.PENDING, attempts=callback.attempts).update(
        status=Callback.Status.ABANDONED if expired else Callback.Status.PENDING,
        next_attempt_at=now + pause_after(callback.attempts),
        last_error=error[:500],
    )
    logger.warning("The callback failed at attempt %d: %.500s", callback.attempts, error)


def resend(callback_id: int) -> None:
    """Send the same bytes again, with a fresh day of retries."""
    now = timezone.now()
    Callback.objects.filter(pk=callback_id).update(
        status=Callback.Status.PENDING, attempts=0, started_at=now, next_attempt_at=now, delivered_at=None
    )


def open_client() -> httpx2.Client:
    """Callbacks go straight to the allowed origin: through no proxy, and after no redirect."""
    unlimited = httpx2.Limits(max_connections=None)
    return httpx2.Client(timeout=TIMEOUT_SECONDS, limits=unlimited, follow_redirects=False, trust_env=False)


def deliver_forever(stop: threading.Event) -> None:
    def send(callback: Callback) -> None:
        try:
            attempt(client, callback)
        except Exception:
            logger.exception("Callback %d broke off; it is tried again when its lease ends.", callback.pk)
        finally:
            connection.close()

    sending: dict[Future[None], str] = {}
    most = SENDERS_PER_ORIGIN * (len(settings.CALLBACK_ORIGINS) + 1)
    with open_client() as client, ThreadPoolExecutor(most, thread_name_prefix="callback") as senders:
        while not stop.wait(0 if sending else POLL_SECONDS):
            for ended in wait(sending, POLL_SECONDS, FIRST_COMPLETED).done:
                del sending[ended]
            try:
                for callback in claim_due(sending.values()):
                    sending[senders.submit(send, callback)] = callback.dispatch.callback_url
            except DatabaseError as error:
                logger.warning("Callbacks wait for the database: %s", error)
                close_old_connections()
                stop.wait(1)
