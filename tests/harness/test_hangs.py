"""A page that waits for a processor has not hung."""

import asyncio

import pytest

from harness.browser import tab as tabs
from harness.browser.tab import PageStopped
from harness.browser.warm import Browser


@pytest.fixture(scope="module")
def warm():
    browser = Browser(None)
    yield browser
    browser.close()


def test_only_the_page_that_uses_the_processor_has_hung(warm, monkeypatch):
    monkeypatch.setattr(tabs, "HANG_SECONDS", 0.5)

    async def work(session):
        async with session.tab("one") as waiting, session.tab("other") as looping:
            answer = asyncio.create_task(waiting.evaluate("new Promise((resolve) => setTimeout(resolve, 5500, 7))"))
            while not answer.done():
                with pytest.raises(PageStopped, match="hang"):
                    await looping.evaluate("for (;;);")
                await looping.interrupt()
            return (await answer)["value"]

    assert warm.submit(work).result() == 7


def test_a_page_that_stops_outside_of_play_is_tried_again_in_a_new_browser(warm):
    sessions = []

    async def work(session):
        sessions.append(session)
        async with session.tab("one") as tab:
            if len(sessions) == 1:
                tab.stop(PageStopped("hang"))
            return (await tab.evaluate("7"))["value"]

    assert warm.submit(work).result() == 7
    assert sessions[0] is not sessions[1]
