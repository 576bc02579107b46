"""Starts and ends a headless Chromium that can reach nothing, or joins one that runs elsewhere."""

import asyncio
import json
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from abc import ABC, abstractmethod
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import IO, Any, Self, cast
from urllib.parse import urlsplit

from websockets.exceptions import WebSocketException

from harness.browser.cdp import BrowserLost, Connection, PipeConnection, Reply, SocketConnection
from harness.messages import HarnessError, say

# In the order in which they are tried. Ubuntu's two `chromium` commands are a snap, which often cannot start.
BROWSERS = (
    "chromium-headless-shell",
    "chrome-headless-shell",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
)
START_SECONDS = 60
HEAP_MB = 256
PROCESS_MB = 1536  # Typed arrays and canvases lie outside the heap.
FLAGS = (
    "--headless",
    # No port, which any user of the machine could drive. Chromium exits when the pipe closes, however we end.
    "--remote-debugging-pipe",
    "--no-first-run",
    "--mute-audio",
    # The private home has no keychain, and Chrome would wait for somebody to unlock one.
    "--use-mock-keychain",
    "--password-store=basic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-breakpad",
    "--disable-gpu",
    "--disable-3d-apis",
    "--disable-dev-shm-usage",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    "--disable-backgrounding-occluded-windows",
    "--disable-features=RenderDocument,BackForwardCache,SpareRendererForSitePerProcess",
    "--block-new-web-contents",
    # No name and no address resolves, and WebRTC may not go round that.
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    # A game lives for a second here, so only very hot code repays the last compiler, and threads do not repay the GC.
    f"--js-flags=--max-old-space-size={HEAP_MB} --invocation-count-for-turbofan=60000 --min-semi-space-size=16 "
    "--single-threaded-gc",
)
# Gives Chromium its pipe as descriptors 3 and 4, and removes the profile ($0) when it has gone.
LAUNCHER = (
    f"ulimit -c 0; ulimit -d {PROCESS_MB * 1024} 2>/dev/null; "
    '"$@" 3<&0 4>&1 </dev/null >/dev/null; status=$?; rm -rf "$0"; exit $status'
)
# As the launcher's exit status: the launcher was killed, or the browser under it.
KILLED = {status for number in (signal.SIGKILL, signal.SIGTERM) for status in (-number, 128 + number)}
# The browsers that would not start in this process. They are tried last from then on.
_failed: set[str] = set()


def is_remote(setting: str | None) -> bool:
    return (setting or "").startswith(("ws://", "wss://"))


def installed_browsers(setting: str | None = None) -> list[str]:
    """The one that the setting names, or else all that are here, the most promising first."""
    if setting and not shutil.which(setting):
        raise HarnessError(say("The browser {path} was not found.", path=setting))
    # Absolute, since the browser starts in another folder.
    found = [Path(path).absolute() for path in map(shutil.which, [setting] if setting else BROWSERS) if path]
    if not found:
        raise HarnessError(
            say(
                "No Chromium was found, so games cannot be played. Install Google Chrome (on Debian, "
                "apt install chromium-headless-shell), or set NINEGATE_BROWSER to a browser's path."
            )
        )
    return sorted(map(str, {path.resolve(): path for path in found}.values()), key=_failed.__contains__)


def find_browser(setting: str | None = None) -> str:
    """A browser on this machine, for tools that start it themselves."""
    return installed_browsers(None if is_remote(setting) else setting)[0]


def browser_account() -> dict[str, Any]:
    """The arguments that make `subprocess` run a program as the browser's user."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


class Chromium(ABC):
    connection: Connection
    _context: Reply = {}

    @staticmethod
    async def start(setting: str | None = None) -> "Chromium":
        """Join the browser at a ws:// address, or start the first installed one that will."""
        if setting and is_remote(setting):
            return await RemoteChromium.join(setting)
        errors = []
        for executable in installed_browsers(setting):
            try:
                return await LocalChromium.launch(executable)
            except HarnessError as error:
                _failed.add(executable)
                errors.append(error)
        raise errors[0]

    async def new_page(self) -> str:
        """Open an empty page, and return its target id."""
        page = await self.connection.call("Target.createTarget", url="about:blank", newWindow=True, **self._context)
        return str(page["targetId"])

    async def cpu_seconds(self) -> float:
        """The processor time that the pages have had. The browser answers this even while a page hangs."""
        processes = (await self.connection.call("SystemInfo.getProcessInfo"))["processInfo"]
        return float(sum(process["cpuTime"] for process in processes if process["type"] == "renderer"))

    @abstractmethod
    async def close(self) -> None: ...


class LocalChromium(Chromium):
    def __init__(self, executable: str, *, sandboxed: bool) -> None:
        self.executable, self.sandboxed = executable, sandboxed
        account = browser_account()
        # Root's own temporary folder may be closed to the account that the browser runs as.
        self._profile = home = tempfile.mkdtemp(prefix="ninegate-browser-", dir="/tmp" if account else None)
        if account:
            os.chown(home, account["user"], account["group"])
        flags = [*FLAGS, *([] if sandboxed else ["--no-sandbox"]), f"--user-data-dir={home}"]
        self._pipe, their_end = socket.socketpair()
        with their_end:
            self.process = subprocess.Popen(
                ["/bin/sh", "-c", LAUNCHER, home, executable, *flags],
                stdin=their_end.fileno(),
                stdout=their_end.fileno(),
                stderr=subprocess.PIPE,
                cwd=home,
                env={"PATH": os.defpath, "HOME": home, "LANG": "C.UTF-8", "TZ": "UTC"},
                start_new_session=True,
                **account,
            )

    @classmethod
    async def launch(cls, executable: str) -> Self:
        try:
            return await cls(executable, sandboxed=True)._connect()
        except HarnessError as error:
            if os.geteuid() == 0 and f"{executable}: Permission denied" in str(error):
                message = say(
                    "Under root the browser runs as the user nobody, who may not run {path}. "
                    "Install it where every user can, such as under /opt.",
                    path=executable,
                )
                raise HarnessError(message) from None
            # Many containers deny the namespaces that Chromium's sandbox needs. As root we still have a wall to put
            # in its place, the unprivileged account; any other user has none.
            said = str(error).replace(executable, "").lower()
            if os.geteuid() != 0 or not ("sandbox" in said or "namespace" in said):
                raise
            return await cls(executable, sandboxed=False)._connect()

    async def _connect(self) -> Self:
        log = cast(IO[bytes], self.process.stderr)
        os.set_blocking(log.fileno(), False)
        try:
            self.connection = await PipeConnection.open(self._pipe)
        except BaseException:
            self._kill()
            raise
        try:
            async with asyncio.timeout(START_SECONDS):
                await self.connection.call("Browser.getVersion")
        except (BrowserLost, TimeoutError):
            raise await self._failure(log) from None
        except BaseException:
            await self.close()
            raise
        log.close()  # The browser also logs all that a game prints, and no flag stops that.
        return self

    async def _failure(self, log: IO[bytes]) -> Exception:
        """End a browser that gave no answer, and say why it gave none."""
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1)  # The pipe closes a moment before the status is there.
        status, output = self.process.returncode, (log.read() or b"").decode(errors="replace").strip()
        await self.close()
        if status in KILLED:
            return BrowserLost("the browser was lost as it started")
        cause = output[:900] or ("no answer" if status is None else f"exit status {status}")
        return HarnessError(say("The browser {path} did not start: {output}", path=self.executable, output=cause))

    def _kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        with self.process:  # Closes the log and reaps it.
            shutil.rmtree(self._profile, ignore_errors=True)

    async def close(self) -> None:
        self._kill()
        await self.connection.close()


class RemoteChromium(Chromium):
    """A browser in a container of its own. Our pages live in a private context, which ends with the connection."""

    @classmethod
    async def join(cls, address: str) -> Self:
        browser = cls()
        try:
            browser.connection = await SocketConnection.open(await asyncio.to_thread(_devtools_url, address))
        except (OSError, ValueError, HTTPException, WebSocketException) as error:
            # The rest of the address may hold a token.
            host = urlsplit(address).netloc.rpartition("@")[2]
            cause = str(error).replace(address, host)
            raise HarnessError(
                say("The browser at {host} does not answer ({cause}).", host=host, cause=cause)
            ) from None
        # Its flags are not ours to set, so a proxy on a port that cannot exist keeps the pages off the network.
        browser._context = await browser.connection.call(
            "Target.createBrowserContext",
            disposeOnDetach=True,
            proxyServer="127.0.0.1:0",
            proxyBypassList="<-loopback>",
        )
        return browser

    async def close(self) -> None:
        await self.connection.close()


def _devtools_url(address: str) -> str:
    """Chromium's own URL changes with each start, so a bare ws://HOST:PORT is asked for it."""
    parts = urlsplit(address)
    if parts.scheme == "wss" or parts.path.strip("/") or parts.query or parts.username:
        return address
    # It answers only to an IP address, and not to a container's name.
    with socket.create_connection((parts.hostname, parts.port or 80), timeout=10) as probe:
        ip, port = probe.getpeername()[:2]
    with closing(HTTPConnection(ip, port, timeout=10)) as http:
        http.request("GET", "/json/version")
        path = urlsplit(json.load(http.getresponse()).get("webSocketDebuggerUrl", "")).path
    return f"ws://{f'[{ip}]' if ':' in ip else ip}:{port}{path}"
