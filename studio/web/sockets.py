"""The socket over which a page watches a job."""

import asyncio
import time
from collections.abc import Callable
from contextlib import aclosing
from itertools import takewhile
from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, QueryDict
from django.urls import path
from django.utils import translation

from studio.accounts.models import User
from studio.jobs.events import Event, follow
from studio.jobs.models import Job
from studio.web.display.live import Illustrator
from studio.web.finding import number_in

RECHECK_SECONDS = 0.5
IDLE_RECHECK_SECONDS = 2
# The latest check of each watcher of a job, and until when it is trusted. Oldest first.
_checks: dict[tuple[object, ...], tuple[float, asyncio.Future[bool]]] = {}


class JobConsumer(AsyncJsonWebsocketConsumer):
    """`?after=N` leaves out the steps that the page has; `?language=` is the page's.

    It closes once the watcher has lost the right to it: signed out, switched off, or no longer an admin.
    """

    tasks: tuple[asyncio.Task[None], ...] = ()
    with_replies = True

    async def connect(self) -> None:
        self.job_id = self.scope["url_route"]["kwargs"]["job_id"]
        query = QueryDict(self.scope["query_string"].decode(errors="replace"))
        after, language = number_in(query.get("after", "0")), query.get("language", settings.LANGUAGE_CODE)
        if after is None or language not in dict(settings.LANGUAGES) or not await self.is_allowed():
            await self.close()
            return
        await self.accept()
        self.tasks = (asyncio.create_task(self.stream(after, language)), asyncio.create_task(self.keep_checking()))

    def may_watch(self) -> bool:
        """The session is read afresh each time."""
        request = HttpRequest()
        request.session = SessionStore(self.scope["cookies"].get(settings.SESSION_COOKIE_NAME))
        user = get_user(request)
        return isinstance(user, User) and Job.objects.readable_by(user).filter(pk=self.job_id).exists()

    async def is_allowed(self) -> bool:
        """Events come in bursts to all of a watcher's sockets, so these share one check, trusted for a moment."""
        now, scope = time.monotonic(), self.scope
        for stale in list(takewhile(lambda watcher: _checks[watcher][0] < now, _checks)):
            del _checks[stale]
        credentials = [header for header in scope["headers"] if header[0] in (b"cookie", b"authorization")]
        watcher = (asyncio.get_running_loop(), scope["path"], scope["query_string"], *map(tuple, credentials))
        if watcher not in _checks:
            _checks[watcher] = now + RECHECK_SECONDS, asyncio.ensure_future(database_sync_to_async(self.may_watch)())
        # One socket's end must not cancel the check that the others wait for.
        return await asyncio.shield(_checks[watcher][1])

    def presenter(self) -> Callable[[Event], Event]:
        return Illustrator(self.job_id).illustrate

    async def stream(self, after: int, language: str) -> None:
        present = self.presenter()
        try:
            with translation.override(language):
                async with aclosing(follow(self.job_id, after=after, with_replies=self.with_replies)) as events:
                    async for event in events:
                        if not await self.is_allowed():
                            return
                        await self.send_json(present(event))
        finally:
            # Also after a fault, so that the page connects again instead of waiting for ever.
            await self.close()

    async def keep_checking(self) -> None:
        """For a job that is silent, as in the queue."""
        while await self.is_allowed():
            await asyncio.sleep(IDLE_RECHECK_SECONDS)
        self.tasks[0].cancel()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None, **kwargs: object) -> None:
        """The page only listens."""

    async def disconnect(self, code: int) -> None:
        for task in self.tasks:
            task.cancel()


websocket_urlpatterns: list[Any] = [path("ws/jobs/<int:job_id>/", JobConsumer.as_asgi())]
