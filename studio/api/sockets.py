"""A job's progress on a websocket, for the holder of its owner's key."""

from collections.abc import Callable
from typing import Any

from django.urls import path

from harness.messages import Message
from studio.api.keys import bearer, key_owner
from studio.jobs.events import Event
from studio.web.sockets import JobConsumer

SENTENCES = ("title", "note", "message")


def in_english(event: Event) -> Event:
    return event | {name: str(Message.model_validate(event[name])) for name in SENTENCES if event.get(name)}


class KeyedJobConsumer(JobConsumer):
    """Knows its watcher by the key in a header, since a URL ends up in logs."""

    with_replies = False

    def may_watch(self) -> bool:
        authorization = dict(self.scope["headers"]).get(b"authorization", b"")
        owner = key_owner(bearer(authorization.decode("latin-1")))
        return owner is not None and owner.jobs.filter(pk=self.job_id).exists()

    def presenter(self) -> Callable[[Event], Event]:
        return in_english


websocket_urlpatterns: list[Any] = [
    path("api/v1/jobs/<int:job_id>/events", KeyedJobConsumer.as_asgi(), name="job_events")
]
