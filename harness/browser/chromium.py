"""Starts and ends a headless Chromium that can reach nothing."""

import asyncio
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self, cast

from websockets.exceptions import WebSocketException

from harness.browser.cdp import BrowserLost, Connection
from harness.messages import HarnessError, say

BROWSERS = (
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
START_SECONDS = 60
HEAP_MB = 256
PROCESS_MB = 1536  # Typed arrays and canvases lie outside the heap.
FLAGS = (
    "--headless",
    "--remote-debugging-port=0",
    # The pipe carries nothing. Chromium exits when it closes, which it does however our process ends.
    "--remote-debugging-pipe",
    "--no-first-run",
    "--mute-audio",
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
    f"--js-flags=--max-old-space-size={HEAP_MB}",
)
# Gives Chromium its pipe as descriptors 3 and 4, and removes the profile ($0) when it has gone.
LAUNCHER = (
    f"ulimit -c 0; ulimit -d {PROCESS_MB * 1024} 2>/dev/null; "
    '"$@" 3<&0 4>&1 </dev/null >/dev/null; status=$?; rm -rf "$0"; exit $status'
)
# As the launcher's exit status: the launcher was killed, or the browser under it.
KILLED = {status for number in (signal.SIGKILL, signal.SIGTERM) for status in (-number, 128 + number)}


def find_browser(setting: str | None = None) -> str:
    if setting and not shutil.which(setting):
        raise HarnessError(say("The browser {path} was not found.", path=setting))
    if found := next(filter(None, map(shutil.which, [setting] if setting else BROWSERS)), None):
        return str(Path(found).absolute())  # The browser starts in another folder.
    raise HarnessError(
        say(
            "No Chromium was found, so games cannot be played. Install it (apt install chromium-headless-shell, "
            "or brew install --cask chromium), or set NINEGATE_BROWSER to its path."
        )
    )


class Chromium:
    connection: Connection

    def __init__(self, executable: str, *flags: str) -> None:
        self._profile = Path(tempfile.mkdtemp(prefix="ninegate-browser-", dir=_profile_parent()))
        account: dict[str, Any] = {}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self._profile, nobody.pw_uid, nobody.pw_gid)
            account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        home = str(self._profile)
        self.process = subprocess.Popen(
            ["/bin/sh", "-c", LAUNCHER, home, executable, *FLAGS, *flags, f"--user-data-dir={home}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=home,
            env={"PATH": os.defpath, "HOME": home, "LANG": "C.UTF-8", "TZ": "UTC"},
            start_new_session=True,
            **account,
        )

    @classmethod
    async def start(cls, executable: str) -> Self:
        try:
            return await cls(executable)._connect()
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
            if os.geteuid() != 0 or "sandbox" not in str(error).lower():
                raise
            return await cls(executable, "--no-sandbox")._connect()

    async def _connect(self) -> Self:
        log, output = cast(IO[bytes], self.process.stderr), ""
        os.set_blocking(log.fileno(), False)
        try:
            try:
                async with asyncio.timeout(START_SECONDS):
                    while "\n" not in (address := output.partition("DevTools listening on ")[2]):
                        await asyncio.sleep(0.005)
                        ended = self.process.poll() is not None
                        output += (log.read() or b"").decode(errors="replace")
                        if ended:
                            raise ChildProcessError
                log.close()  # The browser also logs all that a game prints, and no flag stops that.
                self.connection = await Connection.open(address.split()[0])
            except (OSError, WebSocketException):
                status = self.process.poll()
                if status in KILLED or "\n" in address:
                    raise BrowserLost("the browser was lost as it started") from None
                cause = output.strip()[:900] or ("no answer" if status is None else f"exit status {status}")
                raise HarnessError(say("The browser did not start: {output}", output=cause)) from None
        except BaseException:
            self._kill()
            raise
        return self

    async def cpu_seconds(self) -> float:
        """The processor time that the pages have had. The browser answers this even while a page hangs."""
        processes = (await self.connection.call("SystemInfo.getProcessInfo"))["processInfo"]
        return float(sum(process["cpuTime"] for process in processes if process["type"] == "renderer"))

    def _kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        with self.process:  # Closes the pipes and reaps it.
            shutil.rmtree(self._profile, ignore_errors=True)

    async def close(self) -> None:
        self._kill()
        await self.connection.close()


def _profile_parent() -> str | None:
    # Root's own temporary folder may be closed to the account that the browser runs as.
    return "/tmp" if os.geteuid() == 0 else None
