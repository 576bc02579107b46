"""A browser tab that runs hostile code: every wait on it ends, whatever that code does."""

import asyncio
import json
import re
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, Literal, NamedTuple, Self

from harness.browser.cdp import CLOSED, BrowserLost, Reply
from harness.browser.chromium import Chromium
from harness.project.page import CANVAS, NO_NETWORK, NO_WEBRTC, STYLE

# A page has hung when it has used so much processor time in silence. Only its own time counts: on a busy machine it may
# wait for a processor while other pages work.
HANG_SECONDS = 2.5
# A page stuck in the browser's own code cannot tell its time. Then that of all pages counts, with room for theirs.
STUCK_SECONDS = 4 * HANG_SECONDS
# On the wall clock, so these two never count against a game.
FIND_HANG_SECONDS = 15
SILENCE_SECONDS = 40
BLANK_PAGE = (
    f'<!doctype html><meta http-equiv="Content-Security-Policy" content="{NO_NETWORK}">'
    f'<meta name="viewport" content="width=device-width,initial-scale=1"><style>{STYLE}</style><body>{CANVAS}'
)
# In JSON text: NUL, and half of an emoji. JavaScript can hold them, but no file or database can.
UNSTORABLE = re.compile(r"\\u(?:0000|d[89a-f][0-9a-f]{2})")
# Without AudioContext the host is silent, and the browser starts no audio service.
PULSE = "ninegatePulse"  # A function of the page's, by which a long call shows that it is alive.
NEW_FRAME = "document.body.appendChild(Object.assign(document.createElement('iframe'),{hidden:true})).contentDocument"
# Takes each frame out of the page. Its realm goes on working, but has no parent, no network and no way to navigate.
TAKE_REALMS = f"""Object.fromEntries([...document.querySelectorAll('iframe')].map((frame) => {{
const {{ named }} = frame.contentDocument; delete frame.contentWindow.{PULSE}; frame.remove(); return named; }}))"""
PRELUDE = f"{NO_WEBRTC}delete window.AudioContext;"


def discard(task: asyncio.Task[Any]) -> None:
    """Cancel a task whose end, whatever it is, is of no more interest."""
    task.cancel()
    task.add_done_callback(lambda _: task.cancelled() or task.exception())


StopKind = Literal["hang", "slow", "slow rule", "out of time", "crash", "dialog", "navigation", "error"]


class Screen(NamedTuple):
    width: int
    height: int
    touch: bool = False


class PageStopped(Exception):
    """The page can go no further, by the doing of the code in it."""

    def __init__(self, kind: StopKind, text: str = "", stack: str = "") -> None:
        self.kind, self.text, self.stack = kind, text, stack


def realm_code(name: str, expression: str) -> str:
    """What `Tab.open_realm` runs. The expression's value is kept under `name`, for TAKE_REALMS."""
    return f"function(){{'use strict';this.named=['{name}',{expression}]}}"


class Tab:
    def __init__(self, browser: Chromium, target: str, session: str) -> None:
        self._browser, self._target, self._session = browser, target, session
        self._loop = asyncio.get_running_loop()
        self._events: dict[str, asyncio.Future[Reply]] = {}
        self._scripts: dict[str, str] = {}
        self._awaited: asyncio.Future[Reply] | None = None
        self._awaited_since = self._measured_at = 0.0
        self._opening_realm, self._pulsing_realm = False, 0
        self.stopped: Exception | None = None
        self.pulse, self.pulsed = "", asyncio.Event()  # The last one.
        self._screen: Screen | None = None
        self._blank: asyncio.Task[None] | None = None
        browser.connection.listeners[session] = self._on_event

    @classmethod
    async def open(cls, browser: Chromium, screen: Screen) -> Self:
        call = browser.connection.call
        target = await browser.new_page()
        tab = cls(browser, target, (await call("Target.attachToTarget", targetId=target, flatten=True))["sessionId"])
        await tab.call_all(
            ("Page.enable", {}),
            ("Inspector.enable", {}),
            ("Performance.enable", {"timeDomain": "threadTicks"}),
            ("Emulation.setFocusEmulationEnabled", {"enabled": True}),
            ("Emulation.setTouchEmulationEnabled", {"enabled": screen.touch}),
        )
        await tab.resize(screen)
        tab.wipe()
        return tab

    def wipe(self) -> None:
        """Begin a new, empty realm, so that nothing of one game is left for the next. The process stays warm."""
        self._blank = asyncio.create_task(self._open_blank_page())
        self._blank.add_done_callback(lambda task: task.cancelled() or task.exception())

    async def _open_blank_page(self) -> None:
        loaded = self._expect("Page.loadEventFired")
        await self.call_all(("Runtime.removeBinding", {"name": PULSE}), ("Page.navigate", {"url": "about:blank"}))
        await self._wait(loaded)
        self._pulsing_realm = 0
        await self.call_all(
            ("Page.setDocumentContent", {"frameId": self._target, "html": BLANK_PAGE}),
            ("Runtime.evaluate", {"expression": PRELUDE}),
        )

    async def wait_until_blank(self) -> None:
        try:
            if self._blank:
                await self._blank
        except PageStopped as error:
            raise BrowserLost(f"the page's last game left it unusable ({error.kind})") from None

    async def resize(self, screen: Screen) -> None:
        if screen != self._screen:
            size = {"width": screen.width, "height": screen.height}
            await self.call("Emulation.setDeviceMetricsOverride", **size, deviceScaleFactor=1, mobile=False)
            # The page learns its new size with its next display frame.
            await self.evaluate("new Promise(requestAnimationFrame)")
            self._screen = screen

    async def call_all(self, *commands: tuple[str, Reply]) -> Reply:
        """Send the commands together, wait for them all, and return the last result."""
        results = [await self._browser.connection.send(method, params, self._session) for method, params in commands]
        for result in results:
            reply = await self._wait(result)
        return reply

    async def send_input(self, commands: list[tuple[str, Reply]], flush: tuple[str, Reply] | None) -> None:
        """Send input events and wait until the page has had them, sending `flush` for as long as it has not."""
        results = [await self._browser.connection.send(*command, self._session) for command in commands]
        while flush and not results[-1].done():
            await self.call_all(flush)
        for result in results:
            await self._wait(result)

    async def call(self, method: str, **params: object) -> Reply:
        return await self.call_all((method, params))

    async def evaluate(self, code: str, url: str = "") -> Reply:
        """Run code and return the remote object of its value."""
        code += f"\n//# sourceURL={url}" if url else ""
        return _value(
            await self.call("Runtime.evaluate", expression=code, awaitPromise=True, allowUnsafeEvalBlockedByCSP=False)
        )

    async def open_realm(self, name: str, code: str) -> None:
        """Run `realm_code` as the script `name`, in a new frame. The page must then evaluate TAKE_REALMS."""
        self._opening_realm = True
        document = await self.call("DOM.describeNode", objectId=(await self.evaluate(NEW_FRAME))["objectId"])
        self._opening_realm = False
        # Only an object that is looked up by its node belongs to the frame's own realm.
        inside = (await self.call("DOM.resolveNode", backendNodeId=document["node"]["backendNodeId"]))["object"]
        await self.call_on(inside, f"{code}\n//# sourceURL={name}\n")

    async def call_on(self, target: Reply, function: str, *arguments: object, wait: bool = False) -> Reply:
        """Run a function with a remote object as `this`, and return the remote object of its value."""
        reply = await self.call(
            "Runtime.callFunctionOn",
            objectId=target["objectId"],
            functionDeclaration=function,
            arguments=[{"value": argument} for argument in arguments],
            awaitPromise=wait,
        )
        return _value(reply)

    async def invoke_for_object(self, target: Reply, method: str, *arguments: object) -> Reply:
        function = f"function(a,b){{'use strict';return this.{method}(a,b)}}"
        return await self.call_on(target, function, *arguments, wait=method == "ready")

    async def invoke(self, target: Reply, method: str, *arguments: object) -> Any:
        """Call a method of a remote object that returns a string or nothing."""
        return (await self.invoke_for_object(target, method, *arguments)).get("value")

    async def ask(self, target: Reply, method: str, *arguments: object) -> Any:
        """Call a method that returns JSON text."""
        return json.loads(UNSTORABLE.sub(r"\\ufffd", await self.invoke(target, method, *arguments)))

    async def cpu_seconds(self) -> float:
        """The processor time of the page's main thread, which load does not add to. It answers during a call too."""
        metrics = (await (await self._browser.connection.send("Performance.getMetrics", {}, self._session)))["metrics"]
        self._measured_at = self._loop.time()
        return float(next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime"))

    async def watch_for_hangs(self) -> None:
        """Runs beside whatever uses the tab, so that no call needs a timer of its own."""
        async with asyncio.TaskGroup() as watchers:
            watchers.create_task(self._watch_for_no_answer())
            while True:
                await self._until_busy_in_silence(HANG_SECONDS)
                self.stop(PageStopped("hang"))

    async def _until_busy_in_silence(self, seconds: float) -> None:
        """Return when the page has used that much processor time since its last word."""
        watched, cpu_before = None, 0.0
        while True:
            await asyncio.sleep(0.15)
            if self._silence() < 0.15:
                continue
            with suppress(BrowserLost):  # Whatever waits on the page learns of that by itself.
                since, cpu = self._awaited_since, await self.cpu_seconds()
                if watched != since:
                    watched, cpu_before = since, cpu
                elif since == self._awaited_since and self._silence() and cpu - cpu_before > seconds:
                    return

    async def _watch_for_no_answer(self) -> None:
        watched, cpu_before = None, 0.0
        while True:
            await asyncio.sleep(0.5)
            if self._silence() < 0.5:
                continue
            cpu = await self._browser.cpu_seconds()
            if watched != (heard := max(self._awaited_since, self._measured_at)):
                watched, cpu_before = heard, cpu
            if self._silence() and cpu - cpu_before > STUCK_SECONDS:
                self.stop(PageStopped("hang"))
            elif self._silence() > SILENCE_SECONDS:
                self.stop(BrowserLost("a page stopped answering"))

    async def interrupt(self) -> None:
        """End the script that is running, so that the page can be asked again."""
        self.stopped = None
        await self.call("Runtime.terminateExecution")

    async def find_hang(self, repeat: Callable[[], Coroutine[Any, Any, object]]) -> str:
        """Bring a hang about again under the debugger, and return its stack, or "" if that fails.

        The debugger is off otherwise, because it doubles the cost of every call.
        """
        tasks: list[asyncio.Task[object]] = []
        try:
            async with asyncio.timeout(FIND_HANG_SECONDS):
                await self.call("Debugger.enable")
                tasks += asyncio.create_task(repeat()), asyncio.create_task(self._until_busy_in_silence(0.25))
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                if tasks[0].done():
                    return ""
                paused = self._expect("Debugger.paused")
                await self._browser.connection.send("Debugger.pause", {}, self._session)
                places = [frame["location"] for frame in (await paused)["callFrames"]]
        except (TimeoutError, PageStopped, BrowserLost):
            return ""
        finally:
            self.stop(PageStopped("hang"))  # The page is left paused.
            for task in tasks:
                discard(task)
        return "\n".join(
            f"{self._scripts.get(place['scriptId'])}:{place['lineNumber'] + 1}:{place['columnNumber'] + 1}"
            for place in places
        )

    def _silence(self) -> float:
        return self._loop.time() - self._awaited_since if self._awaited and not self._awaited.done() else 0.0

    def _expect(self, event: str) -> asyncio.Future[Reply]:
        self._events[event] = self._loop.create_future()
        return self._events[event]

    def _on_event(self, event: str, params: Reply) -> None:
        if (expected := self._events.pop(event, None)) and not expected.done():
            expected.set_result(params)
        elif event == "Runtime.bindingCalled":
            # A frame that a game makes is given the function too. Only the realm that called it first is heard.
            self._pulsing_realm = self._pulsing_realm or params["executionContextId"]
            if self._pulsing_realm == params["executionContextId"]:
                self.pulse, self._awaited_since = params["payload"], self._loop.time()
                self.pulsed.set()
        elif event == "Debugger.scriptParsed":
            if params["url"]:
                self._scripts[params["scriptId"]] = params["url"]
        elif event == CLOSED:
            self.stop(BrowserLost("the browser closed its connection"))
        elif event == "Inspector.targetCrashed":
            self.stop(PageStopped("crash"))
        elif event == "Page.javascriptDialogOpening":
            self.stop(PageStopped("dialog"))
        elif event in ("Page.frameRequestedNavigation", "Page.windowOpen") and not self._opening_realm:
            self.stop(PageStopped("navigation", params["url"][:200]))

    def stop(self, reason: Exception) -> None:
        self.stopped = self.stopped or reason
        if self._awaited:
            self._awaited.cancel()

    async def _wait(self, result: asyncio.Future[Reply]) -> Reply:
        self._awaited, self._awaited_since = result, self._loop.time()
        try:
            if not self.stopped:
                await result
        except (asyncio.CancelledError, BrowserLost):
            task = asyncio.current_task()
            if not self.stopped or (task and task.cancelling()):
                raise
        finally:
            self._awaited = None
        if self.stopped:
            raise self.stopped
        return result.result()


def _value(reply: Reply) -> Reply:
    if thrown := reply.get("exceptionDetails"):
        exception = thrown.get("exception", {})
        stack = str(exception.get("description") or exception.get("value") or thrown["text"])
        raise PageStopped("error", stack.partition("\n")[0][:500], stack[:4000])
    return dict(reply["result"])
