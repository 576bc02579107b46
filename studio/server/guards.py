"""Checks on a connection before Django or a consumer sees it."""

from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http.request import split_domain_port, validate_host
from django.urls import URLPattern, re_path

Application = Callable[[Any, Any, Any], Awaitable[None]]


def otherwise(application: Any) -> URLPattern:
    """The route for every socket that no earlier route took."""
    return re_path("", application)


async def refuse_socket(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})


def same_origin_only(application: Application) -> Application:
    """Channels' own validator compares host names only, which would let in a page on another port of this machine."""

    async def guarded(scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        origin, host = (headers.get(name, b"").decode("latin-1") for name in (b"origin", b"host"))
        known_host = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        ours = origin and (origin == settings.PUBLIC_URL or (known_host and urlsplit(origin).netloc == host))
        await (application if ours else refuse_socket)(scope, receive, send)

    return guarded
