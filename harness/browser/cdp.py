"""The Chrome DevTools Protocol, over the pipe of a browser that we started or the websocket of one that we did not."""

import asyncio
import json
import socket
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any, Self

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

Reply = dict[str, Any]

CLOSED = "closed"  # The last event that a listener gets.
GONE = "the browser closed its connection"


class BrowserLost(Exception):
    """The browser has gone, or refused a command. Another browser may do better."""


class Connection(ABC):
    def __init__(self) -> None:
        self._ids = count(1)
        self._waiting: dict[int, asyncio.Future[Reply]] = {}
        self._closed = asyncio.Event()
        self.listeners: dict[str, Callable[[str, Reply], None]] = {}  # By session.

    @abstractmethod
    async def _write(self, text: str) -> None: ...

    @abstractmethod
    def _abort(self) -> None: ...

    async def send(self, method: str, params: Reply, session: str | None = None) -> asyncio.Future[Reply]:
        """Send a command now; its result can be awaited later."""
        if self._closed.is_set():
            raise BrowserLost(GONE)
        number = next(self._ids)
        message = {"id": number, "method": method, "params": params} | ({"sessionId": session} if session else {})
        result = self._waiting[number] = asyncio.get_running_loop().create_future()
        await self._write(json.dumps(message))
        return result

    async def call(self, method: str, **params: object) -> Reply:
        return await (await self.send(method, params))

    async def close(self) -> None:
        self._abort()
        await self._closed.wait()

    def _receive(self, text: str | bytes | bytearray) -> None:
        message = json.loads(text)
        if "id" in message:
            self._settle(message["id"], message)
        elif listener := self.listeners.get(message.get("sessionId", "")):
            listener(message["method"], message.get("params", {}))

    def _end(self) -> None:
        self._closed.set()
        for listener in list(self.listeners.values()):
            listener(CLOSED, {})
        for number in list(self._waiting):
            self._settle(number, {"error": GONE})

    def _settle(self, number: int, message: Reply) -> None:
        result = self._waiting.pop(number, None)
        if result is None or result.done():
            return
        if "error" in message:
            result.set_exception(BrowserLost(str(message["error"])))
            result.exception()  # Not every result is awaited, and asyncio would log those that are not.
        else:
            result.set_result(message["result"])


class PipeConnection(Connection, asyncio.Protocol):
    """Each message ends with a NUL byte."""

    _transport: asyncio.Transport

    def __init__(self) -> None:
        super().__init__()
        self._unfinished = bytearray()

    @classmethod
    async def open(cls, pipe: socket.socket) -> Self:
        transport, connection = await asyncio.get_running_loop().create_unix_connection(cls, sock=pipe)
        connection._transport = transport
        return connection

    async def _write(self, text: str) -> None:
        self._transport.write(text.encode() + b"\0")

    def _abort(self) -> None:
        self._transport.abort()

    def data_received(self, data: bytes) -> None:
        self._unfinished += data
        if b"\0" in data:
            *messages, self._unfinished = self._unfinished.split(b"\0")
            for message in messages:
                self._receive(message)

    def connection_lost(self, error: Exception | None) -> None:
        self._end()


class SocketConnection(Connection):
    def __init__(self, websocket: ClientConnection) -> None:
        super().__init__()
        self._websocket = websocket
        self._reader = asyncio.create_task(self._read())
        self._reader.add_done_callback(lambda _: self._end())

    @classmethod
    async def open(cls, url: str) -> Self:
        return cls(await connect(url, compression=None, max_size=2**28, proxy=None, ping_timeout=60))

    async def _write(self, text: str) -> None:
        with suppress(ConnectionClosed):  # The reader fails whatever waits.
            await self._websocket.send(text)

    def _abort(self) -> None:
        self._websocket.transport.abort()

    async def _read(self) -> None:
        with suppress(ConnectionClosed):
            async for text in self._websocket:
                self._receive(text)
