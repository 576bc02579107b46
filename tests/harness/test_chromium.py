import asyncio
import os
import select
import signal
import socket
import subprocess

import psutil
import pytest

from harness.browser import chromium
from harness.browser.chromium import Chromium, find_browser
from harness.judge.pipeline import Judge
from harness.messages import HarnessError
from tests.support.servers import wait_until
from tests.support.toy import toy


def in_browser(setting, work):
    async def run():
        browser = await Chromium.start(setting)
        try:
            return await work(browser)
        finally:
            await browser.close()

    return asyncio.run(run())


async def in_new_page(browser, method, **params):
    page = await browser.connection.call("Target.attachToTarget", targetId=await browser.new_page(), flatten=True)
    return await (await browser.connection.send(method, params, page["sessionId"]))


def test_the_browser_listens_on_no_port_and_its_pipe_carries_long_messages():
    text = "鱼\0🐟" * 500_000

    async def work(browser):
        reply = await in_new_page(browser, "Runtime.evaluate", expression=f"`{text}`")
        processes = psutil.Process(browser.process.pid).children(recursive=True)
        return reply["result"]["value"] == text, [port for process in processes for port in process.net_connections()]

    assert in_browser(None, work) == (True, [])


def test_browsers_are_tried_until_one_starts(monkeypatch):
    working = find_browser()
    monkeypatch.setattr(chromium, "_failed", set())
    monkeypatch.setattr(chromium, "BROWSERS", ("/no/such/browser", "false", working))

    assert in_browser(None, lambda browser: asyncio.sleep(0, browser.executable)) == working
    assert find_browser() == working


@pytest.fixture
def remote(tmp_path):
    """The address of a browser that somebody else started, with none of our flags."""
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    command = [find_browser(), *flags, "--remote-debugging-port=0", f"--user-data-dir={tmp_path}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as process:
        try:
            port = tmp_path / "DevToolsActivePort"
            yield f"ws://localhost:{wait_until(lambda: port.exists() and port.read_text().split())[0]}"
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def test_a_remote_browser_judges_reaches_no_server_and_keeps_no_page(remote):
    async def pages(browser):
        return (await browser.connection.call("Target.getTargets"))["targetInfos"]

    before = len(in_browser(remote, pages))
    with Judge(remote) as judge:
        assert judge.judge(toy()).verdict.passed
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        visit = in_browser(remote, lambda browser: in_new_page(browser, "Page.navigate", url=url))
        assert visit["errorText"] and select.select([server], [], [], 0)[0] == []
    wait_until(lambda: len(in_browser(remote, pages)) == before)


def test_a_remote_browser_that_is_away_is_named_without_its_token():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{unused.getsockname()[1]}"
        with Judge(f"ws://{host}/?token=swordfish") as judge, pytest.raises(HarnessError, match=host) as error:
            judge.check_ready()
    assert "swordfish" not in str(error.value)
