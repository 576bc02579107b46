"""Debian's Firefox and WebKitGTK, each driven by the protocol that it comes with: Playwright can drive neither."""

import base64
import itertools
import json
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

import httpx2
from websockets.sync.client import ClientConnection, connect

from tests.support.servers import free_port, wait_until

PATIENCE_SECONDS = 120


class Browser(Protocol):
    version: str

    def open(self, url: str) -> None: ...
    def evaluate(self, expression: str) -> Any: ...
    def act(self, actions: dict[str, Any]) -> None: ...
    def screenshot(self) -> bytes: ...


def program(name: str, package: str) -> str:
    if not (path := shutil.which(name)):
        raise SystemExit(f"{name} was not found: apt-get install {package}")
    return path


@contextmanager
def running(*command: str) -> Iterator[None]:
    """In a home and a process group of its own, so that it leaves no files and no children."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        process = subprocess.Popen(
            command,
            env={"HOME": home, "PATH": os.environ["PATH"], "LANG": "C.UTF-8"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)
            process.wait()


class Firefox:
    """By WebDriver BiDi."""

    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._ids = socket, itertools.count()
        self.version = self._call("session.new", capabilities={})["capabilities"]["browserVersion"]
        self._tab = self._call("browsingContext.create", type="tab")["context"]

    def _call(self, method: str, **params: object) -> Any:
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        reply = json.loads(self._socket.recv(PATIENCE_SECONDS))
        if "error" in reply or "exceptionDetails" in reply["result"]:
            raise RuntimeError(reply)
        return reply["result"]

    def open(self, url: str) -> None:
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression: str) -> Any:
        code, target = (
            f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))",
            {"context": self._tab},
        )
        return json.loads(
            self._call("script.evaluate", expression=code, target=target, awaitPromise=True)["result"]["value"]
        )

    def act(self, actions: dict[str, Any]) -> None:
        self._call("input.performActions", context=self._tab, actions=[actions])

    def screenshot(self) -> bytes:
        return base64.b64decode(self._call("browsingContext.captureScreenshot", context=self._tab)["data"])


@contextmanager
def firefox() -> Iterator[Browser]:
    port = free_port()

    def connected() -> ClientConnection | None:
        with suppress(OSError):
            return connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None)
        return None

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # So that its own updates and reports find no server.
        Path(profile, "user.js").write_text('user_pref("network.dns.disabled", true);')
        options = ("--headless", "--no-remote", "--profile", profile, f"--remote-debugging-port={port}")
        with running(program("firefox-esr", "firefox-esr"), *options), wait_until(connected) as socket:
            yield Firefox(socket)


class WebKit:
    """By classic WebDriver."""

    def __init__(self, client: httpx2.Client) -> None:
        self._client, self._session = client, ""
        created = self._call("", capabilities={"alwaysMatch": {"timeouts": {"script": PATIENCE_SECONDS * 1000}}})
        self._session, self.version = f"/{created['sessionId']}", created["capabilities"]["browserVersion"]

    def _call(self, path: str, **body: object) -> Any:
        reply = self._client.request("POST" if body else "GET", f"/session{self._session}{path}", json=body or None)
        if reply.is_error:
            raise RuntimeError(reply.text)
        return reply.json()["value"]

    def open(self, url: str) -> None:
        self._call("/url", url=url)

    def evaluate(self, expression: str) -> Any:
        return self._call("/execute/sync", script=f"return {expression}", args=[])

    def act(self, actions: dict[str, Any]) -> None:
        self._call("/actions", actions=[actions])

    def screenshot(self) -> bytes:
        return base64.b64decode(self._call("/screenshot"))


@contextmanager
def webkit() -> Iterator[Browser]:
    port = free_port()
    command = program("xvfb-run", "xvfb xauth"), "-a", program("WebKitWebDriver", "webkit2gtk-driver"), f"--port={port}"

    def is_listening() -> bool:
        with suppress(httpx2.TransportError):
            return client.get("/status").is_success
        return False

    client = httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE_SECONDS, trust_env=False)
    with running(*command), client:
        wait_until(is_listening)
        yield WebKit(client)


BROWSERS = {"firefox": firefox, "webkit": webkit}
