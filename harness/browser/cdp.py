"""The Chrome DevTools Protocol over one websocket."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any, Self

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

Reply = dict[str, Any]

CLOSED = "closed"  # The last event that a listener gets.


class BrowserLost(Exception):
    """The browser has gone, or refused a command. Another browser may do better."""


class Connection:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._ids = count(1)
        self._waiting: dict[int, asyncio.Future[Reply]] = {}
        self.listeners: dict[str, Callable[[str, Reply], None]] = {}  # By session.
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, url: str) -> Self:
        return cls(await connect(url, compression=None, max_size=2**28, proxy=None, ping_interval=None))

    async def send(self, method: str, params: Reply, session: str | None = None) -> asyncio.Future[Reply]:
        """Send a command now; its result can be awaited later."""
        number = next(self._ids)
        message = {"id": number, "method": method, "params": params} | ({"sessionId": session} if session else {})
        result = self._waiting[number] = asyncio.get_running_loop().create_future()
        try:
            await self._socket.send(json.dumps(message))
        except ConnectionClosed as error:
            raise BrowserLost("the browser closed its connection") from error
        return result

    async def call(self, method: str, **params: object) -> Reply:
        return await (await self.send(method, params))

    async def _read(self) -> None:
        with suppress(ConnectionClosed):
            async for text in self._socket:
                message = json.loads(text)
                if "id" in message:
                    self._settle(message["id"], message)
                elif listener := self.listeners.get(message.get("sessionId", "")):
                    listener(message["method"], message.get("params", {}))
        for listener in self.listeners.values():
            listener(CLOSED, {})
        for number in list(self._waiting):
            self._settle(number, {"error": "the browser closed its connection"})

    def _settle(self, number: int, message: Reply) -> None:
        result = self._waiting.pop(number, None)
        if result is None or result.done():
            return
        if "error" in message:
            result.set_exception(BrowserLost(str(message["error"])))
            result.exception()  # Not every result is awaited, and asyncio would log those that are not.
        else:
            result.set_result(message["result"])

    async def close(self) -> None:
        self._socket.transport.abort()
        await asyncio.wait([self._reader])
