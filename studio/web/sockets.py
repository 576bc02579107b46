"""The socket over which a page watches a job."""

import asyncio
from contextlib import aclosing

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.http import QueryDict
from django.utils import translation

from studio.jobs.events import follow
from studio.jobs.models import Job
from studio.web.live import Illustrator


class JobConsumer(AsyncJsonWebsocketConsumer):
    """`?after=N` leaves out the steps that the page has; `?language=` is the page's."""

    streaming: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        job_id = self.scope["url_route"]["kwargs"]["job_id"]
        query = QueryDict(self.scope["query_string"])
        after, language = query.get("after", "0"), query.get("language", settings.LANGUAGE_CODE)
        well_formed = after.isdecimal() and len(after) < 6 and language in dict(settings.LANGUAGES)
        if not (well_formed and await self.may_watch(job_id)):
            await self.close()
            return
        await self.accept()
        self.streaming = asyncio.create_task(self.stream(job_id, int(after), language))

    @database_sync_to_async
    def may_watch(self, job_id: int) -> bool:
        user = self.scope["user"]
        return user.is_authenticated and Job.objects.readable_by(user).filter(pk=job_id).exists()

    async def stream(self, job_id: int, after: int, language: str) -> None:
        illustrator = Illustrator(job_id)
        try:
            with translation.override(language):
                async with aclosing(follow(job_id, after=after)) as events:
                    async for event in events:
                        await self.send_json(illustrator.illustrate(event))
        finally:
            # Also after a fault, so that the page connects again instead of waiting for ever.
            await self.close()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None, **kwargs: object) -> None:
        """The page only listens."""

    async def disconnect(self, code: int) -> None:
        if self.streaming:
            self.streaming.cancel()
