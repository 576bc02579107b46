"""HTTP to a gateway. This is the only module that imports the SDK, which takes most of a second to load."""

import ipaddress
import queue
import socket
import ssl
import time
from collections.abc import Generator
from functools import cache
from typing import Any, Literal
from urllib.parse import urljoin, urlsplit
from urllib.request import getproxies

import httpx2
import openai
import openai.resources.chat  # The SDK would load this on first use, in each worker again.
from anyio.from_thread import start_blocking_portal

from generation.llm.errors import GatewayError
from generation.llm.faults import fault, wrong_address
from generation.llm.routes import Model
from harness.messages import ExplainedError, say
from harness.origins import origin_of

CONNECT_SECONDS = 15
PRICE_LIST_SECONDS = 5
TICK_SECONDS = 0.2
MOST_LISTED = 2000
PICTURE_SECONDS = 30

Api = Literal["chat", "images"]


def is_private(url: str) -> bool:
    """Whether the host is this machine or on its network, where the system's proxy would not find it."""
    addresses = _addresses(url)
    return bool(addresses) and all(map(is_private_address, addresses))


def _addresses(url: str) -> list[ipaddress.IPv4Address | ipaddress.IPv6Address]:
    try:
        return [ipaddress.ip_address(found[4][0]) for found in socket.getaddrinfo(urlsplit(url).hostname or "", None)]
    except (OSError, ValueError):
        return []


def is_private_address(address: ipaddress.IPv4Address | ipaddress.IPv6Address) -> bool:
    # Proxy programs in "fake IP" mode resolve every public name into 198.18.0.0/15.
    return not address.is_global and address not in ipaddress.ip_network("198.18.0.0/15")


@cache
def _ssl_context() -> ssl.SSLContext:
    """Made once: reading the certificates takes more CPU than all the rest of a call."""
    return httpx2.create_ssl_context()


def _client_options(url: str) -> dict[str, Any]:
    direct = not getproxies() or is_private(url)
    # The SSL context is made apart, so that SSL_CERT_FILE still counts when the proxy variables do not.
    return {"trust_env": not direct, "verify": _ssl_context(), "follow_redirects": False}


def receive(model: Model, body: dict[str, Any], headers: dict[str, str], api: Api = "chat") -> Generator[bytes]:
    """Post a request and yield its response's bytes, or empty bytes on every tick of silence.

    The socket is read on another thread, so that the caller can keep deadlines and hang up at any moment.
    """
    arrived: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
    with start_blocking_portal() as portal:
        request = portal.start_task_soon(_post, model, api, body, headers, arrived)
        request.add_done_callback(lambda _: arrived.put(None))
        try:
            while True:
                try:
                    data = arrived.get(timeout=TICK_SECONDS)
                except queue.Empty:
                    data = b""
                if data is None:
                    return request.result()
                yield data
        finally:
            request.cancel()


async def _post(
    model: Model, api: Api, body: dict[str, Any], headers: dict[str, str], arrived: queue.SimpleQueue[bytes | None]
) -> None:
    try:
        http_client = openai.DefaultAsyncHttpxClient(**_client_options(model.base_url))
    except (ImportError, ValueError):
        message = say(
            "The system's proxy cannot be used. Set HTTPS_PROXY and ALL_PROXY to an http:// proxy, or unset them."
        )
        raise GatewayError("bad_proxy", message, fatal=True) from None
    client = openai.AsyncOpenAI(
        base_url=model.base_url,
        api_key=model.api_key or "unused",
        http_client=http_client,
        max_retries=0,
        timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
    )
    extra_headers: dict[str, Any] = headers if model.api_key else {**headers, "Authorization": openai.omit}
    create: Any = client.chat.completions.with_streaming_response.create
    if api == "images":
        create = client.images.with_streaming_response.generate
    # The SDK's exceptions hold the request and the gateway's words, so they are kept out of tracebacks.
    try:
        async with client, create(**body, extra_body=model.extra_body, extra_headers=extra_headers) as response:
            async for data in response.iter_bytes():
                arrived.put(data)
    except openai.APIStatusError as error:
        raise fault(
            model, error.status_code, error.response.text, error.response.headers.get("retry-after", "")
        ) from None
    except (openai.APIConnectionError, httpx2.HTTPError) as error:
        raise _no_connection(model, error) from None


def _no_connection(model: Model, error: Exception) -> GatewayError:
    cause = error.__cause__ or error
    message = say(
        "The connection to {url} failed ({cause}). "
        "Check the address (OPENAI_BASE_URL), and that the gateway is running.",
        url=model.base_url,
        cause=model.hide_key(str(cause) or type(cause).__name__),
    )
    return GatewayError("connection", message)


def list_models(endpoint: Model) -> list[str]:
    """The names on an endpoint's own list. Raises GatewayError, with the code `wrong_address` if it has no list."""
    headers = {"Authorization": f"Bearer {endpoint.api_key}"} if endpoint.api_key else {}
    try:
        with httpx2.Client(**_client_options(endpoint.base_url), timeout=CONNECT_SECONDS) as client:
            response = client.get(f"{endpoint.base_url}/models", headers=headers)
    except (httpx2.HTTPError, httpx2.InvalidURL, ImportError, ValueError) as error:
        raise _no_connection(endpoint, error) from None
    if not response.is_success:
        raise fault(endpoint, response.status_code, response.text)
    try:
        return sorted({endpoint.hide_key(row["id"])[:200] for row in response.json()["data"][:MOST_LISTED]})
    except (ValueError, LookupError, TypeError):
        raise wrong_address(endpoint) from None


def fetch_picture(model: Model, address: str, most_bytes: int) -> bytes:
    """What an image model's reply points to, asked for without a key. Raises ExplainedError.

    Besides the endpoint's own origin, only HTTPS on the public internet will do. If a name resolves to this network
    after the check, the certificate does not fit, and no request is sent.
    """
    url = urljoin(f"{model.base_url}/", address)
    origin = origin_of(url) or ""
    if origin != origin_of(model.base_url):
        addresses = _addresses(origin) if origin.startswith("https://") else []
        if not addresses or any(map(is_private_address, addresses)):
            message = say(
                "its picture is at {origin}, which is neither the gateway nor a public HTTPS server.",
                origin=model.hide_key(origin)[:200] or "?",
            )
            raise ExplainedError(message)
    content, deadline = bytearray(), time.monotonic() + PICTURE_SECONDS
    try:
        with (
            httpx2.Client(**_client_options(url), timeout=CONNECT_SECONDS) as client,
            # Undecoded, so that a small body cannot unpack into a huge one.
            client.stream("GET", url, headers={"Accept-Encoding": "identity"}) as response,
        ):
            for chunk in response.raise_for_status().iter_raw():
                content += chunk
                if len(content) > most_bytes or time.monotonic() > deadline:
                    raise httpx2.ReadError("too large or too slow")
    except (httpx2.HTTPError, ImportError):
        raise ExplainedError(say("its picture could not be fetched from {origin}.", origin=origin)) from None
    return bytes(content)


def fetch_public_json(url: str) -> Any:
    """The JSON at a URL, asked for without a key; None if it has none. Raises ConnectionError if the host is down."""
    try:
        with httpx2.Client(**_client_options(url), timeout=PRICE_LIST_SECONDS) as client:
            response = client.get(url)
        if response.is_server_error:
            raise ConnectionError(url)
        return response.json() if response.is_success else None
    except httpx2.HTTPError:
        raise ConnectionError(url) from None
    except (ImportError, ValueError):
        return None
