"""Daphne with its limits on what comes in, and on nothing that goes out.

Left to itself it stores a body of any size before Django sees the request, and closes a socket to which we send 1 MB.
"""

import asyncio
import gc
import json
from typing import Any

# The command line is imported first because it installs Twisted's reactor.
from daphne.cli import CommandLineInterface  # isort: skip
from daphne import http_protocol, ws_protocol

from studio.server.loading import load_for_good

# Above the studio's limit of 8 MB, so that a page can refuse a file that is a little too large in its own words.
MAX_BODY_BYTES = 16 * 1024 * 1024
LARGE_BODY_BYTES = 1024 * 1024
MESSAGE = "The body is larger than the limit of 8 MB."
REFUSAL = json.dumps({"error": {"code": "too_large", "message": MESSAGE, "fields": []}}).encode()
HEAD = b"HTTP/1.1 413 Content Too Large\r\nContent-Type: application/json\r\nConnection: close\r\nContent-Length: %d"


class CappedRequest(http_protocol.WebRequest):
    """What follows a refusal is read and dropped, because many clients read no answer until they have sent all."""

    received_bytes = 0
    refused = False

    def __init__(self, *arguments: Any, **options: Any) -> None:
        # Twisted would parse an upload too, in memory and for nobody.
        super().__init__(*arguments, **options | {"parsePOSTFormSubmission": False})

    def finish(self) -> None:
        super().finish()
        if self.received_bytes > LARGE_BODY_BYTES:
            # Django's request is in a cycle, and Python would not look for its body until much later.
            asyncio.get_running_loop().call_later(0.05, gc.collect)

    def refuse_over_cap(self, size_bytes: int) -> None:
        if size_bytes > MAX_BODY_BYTES and not self.refused:
            self.refused = True
            self.channel.transport.write(HEAD % len(REFUSAL) + b"\r\n\r\n" + REFUSAL)

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self.refuse_over_cap(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self.received_bytes += len(data)
        self.refuse_over_cap(self.received_bytes)
        if not self.refused:
            super().handleContentChunk(data)

    def requestReceived(self, *request_line: bytes) -> None:
        if self.refused:
            self.channel.transport.loseConnection()
        else:
            super().requestReceived(*request_line)


class LiveSocket(ws_protocol.WebSocketProtocol):
    maxMessagePayloadSize: int

    def sendMessage(self, *message: Any, **options: Any) -> None:
        """Autobahn has one limit for both directions."""
        limit, self.maxMessagePayloadSize = self.maxMessagePayloadSize, 0
        try:
            super().sendMessage(*message, **options)
        finally:
            self.maxMessagePayloadSize = limit


if __name__ == "__main__":
    http_protocol.WebRequest = CappedRequest
    ws_protocol.WebSocketFactory.protocol = LiveSocket
    load_for_good("studio.asgi", "studio.urls")
    CommandLineInterface.entrypoint()
