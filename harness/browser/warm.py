"""A warm browser with its tabs, on a thread of its own, that gives up its slot when another process needs one."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager
from typing import IO, TypeVar

from harness.browser.cdp import BrowserLost
from harness.browser.chromium import Chromium
from harness.browser.slots import slot_is_wanted, take_slot
from harness.browser.tab import PageStopped, Screen, Tab, discard
from harness.messages import HarnessError, say

T = TypeVar("T")

IDLE_SECONDS = 120
USES_BEFORE_RESTART = 200
TIME_LIMIT_SECONDS = 300
STAGE = Screen(540, 960)
PHONE = Screen(390, 844, touch=True)


class Session:
    """One running Chromium, and the slot that it runs in."""

    def __init__(self, chromium: Chromium, slot: IO[bytes]) -> None:
        self.chromium, self.slot = chromium, slot
        self.users = self.uses = 0
        self.used_at = time.monotonic()
        self.spoilt = False  # A page hung, crashed or was left running: nothing in this browser is used again.
        self._idle_tabs: dict[str, list[Tab]] = {}

    @asynccontextmanager
    async def tab(self, purpose: str, screen: Screen | None = None) -> AsyncIterator[Tab]:
        """An empty tab. Tabs are kept by purpose, so that each finds the code that it runs already compiled."""
        idle = self._idle_tabs.setdefault(purpose, [])
        try:
            tab = idle.pop() if idle else await Tab.open(self.chromium, screen or STAGE)
            watchdog = asyncio.create_task(tab.watch_for_hangs())
            try:
                await tab.wait_until_blank()
                yield tab
            finally:
                discard(watchdog)
        except BaseException:
            self.spoilt = True
            raise
        if tab.stopped:
            self.spoilt = True
        else:
            tab.wipe()
            idle.append(tab)


class Browser:
    def __init__(self, executable: str | None) -> None:
        self._executable = executable
        self._loop = asyncio.new_event_loop()
        self._changing = asyncio.Lock()
        self._session: Session | None = None
        self._thread = threading.Thread(target=self._loop.run_forever, name="browser", daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._close_when_idle(), self._loop)

    def submit(self, work: Callable[[Session], Awaitable[T]]) -> Future[T]:
        """Run `work` in the browser, and once more in a new one if the browser is lost under it."""
        return asyncio.run_coroutine_threadsafe(self._with_retry(work), self._loop)

    async def _with_retry(self, work: Callable[[Session], Awaitable[T]]) -> T:
        try:
            try:
                return await self._use(work)
            except BrowserLost:
                return await self._use(work)
        except BrowserLost as error:
            raise HarnessError(say("The browser failed twice: {error}", error=str(error))) from error
        except TimeoutError as error:
            raise HarnessError(say("Playing took over {seconds} s.", seconds=TIME_LIMIT_SECONDS)) from error

    async def _use(self, work: Callable[[Session], Awaitable[T]]) -> T:
        async with self._changing:
            if self._session and self._should_end(self._session):
                await self._end_session()
            session = self._session = self._session or await self._start_session()
            session.users += 1
            session.uses += 1
        try:
            async with asyncio.timeout(TIME_LIMIT_SECONDS):
                return await work(session)
        except BrowserLost:
            session.spoilt = True
            raise
        except PageStopped as stop:
            if stop.kind == "error":
                raise
            # A stop in play is caught there. This one met our own work, so it says nothing of the game.
            raise BrowserLost(f"a page stopped outside of play ({stop.kind})") from stop
        finally:
            session.users -= 1
            session.used_at = time.monotonic()

    async def _start_session(self) -> Session:
        slot = await take_slot()
        try:
            return Session(await Chromium.start(self._executable), slot)
        except BaseException:
            slot.close()
            raise

    def _should_end(self, session: Session) -> bool:
        if session.users:
            return session.spoilt
        stale = session.uses >= USES_BEFORE_RESTART or time.monotonic() - session.used_at > IDLE_SECONDS
        return session.spoilt or stale or slot_is_wanted()

    async def _end_session(self) -> None:
        while self._session and self._session.users:
            await asyncio.sleep(0.01)
        session, self._session = self._session, None
        if session:
            with session.slot:
                await session.chromium.close()

    async def _close_when_idle(self) -> None:
        while True:
            await asyncio.sleep(0.03 if self._session else 0.5)
            async with self._changing:
                if self._session and not self._session.users and self._should_end(self._session):
                    await self._end_session()

    async def _shut_down(self) -> None:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await self._end_session()

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._shut_down(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
