"""A job's progress on a websocket, for the holder of its owner's key."""

from contextlib import aclosing
from typing import Any

from channels.db import database_sync_to_async
from django.urls import path

from harness.messages import Message
from studio.api.keys import bearer, key_owner
from studio.jobs.events import Event, follow
from studio.web.sockets import JobConsumer

SENTENCES = ("title", "note", "message")


def in_english(event: Event) -> Event:
    return event | {name: str(Message.model_validate(event[name])) for name in SENTENCES if event.get(name)}


class KeyedJobConsumer(JobConsumer):
    """The key comes in a header, since a URL ends up in logs."""

    @database_sync_to_async
    def may_watch(self, job_id: int) -> bool:
        authorization = dict(self.scope["headers"]).get(b"authorization", b"")
        owner = key_owner(bearer(authorization.decode("latin-1")))
        return owner is not None and owner.jobs.filter(pk=job_id).exists()

    async def stream(self, job_id: int, after: int, language: str) -> None:
        try:
            async with aclosing(follow(job_id, after=after)) as events:
                async for event in events:
                    await self.send_json(in_english(event))
        finally:
            await self.close()


websocket_urlpatterns: list[Any] = [
    path("api/v1/jobs/<int:job_id>/events", KeyedJobConsumer.as_asgi(), name="job_events")
]
