from typing import Any

from django.urls import path

from studio.web.sockets import JobConsumer

websocket_urlpatterns: list[Any] = [path("ws/jobs/<int:job_id>/", JobConsumer.as_asgi())]
