"""A person's browser, against `ninegate serve` on the test's own database."""

from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.test import Client
from playwright.sync_api import Error, expect

from tests.support.servers import wait_until

PATIENCE_MS = 60_000
DESKTOP = {"width": 1360, "height": 860}
PHONE = {"width": 375, "height": 740}
# Drawing a game in software 60 times a second takes a core from the studio. At about 20 it keeps its speed, and one
# that nobody has touched yet needs only a few.
FEW_FRAMES = """if (window !== top) {
    const draw = requestAnimationFrame;
    let pauseMs = 200;
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (pauseMs = 30), true);
    window.requestAnimationFrame = (callback) => setTimeout(() => draw(callback), pauseMs);
}"""
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def page(live, live_studio):
    """Fails the test if a script throws, the studio answers 500, or anything is asked of another host."""
    problems = []

    def check_request(request):
        if urlsplit(request.url).scheme.startswith("http") and not request.url.startswith(live_studio.url + "/"):
            problems.append(f"asked for {request.url}")

    def check_response(response):
        if response.status >= 500 or (response.status == 404 and "/static/" in response.url):
            problems.append(f"{response.status} for {response.url}")

    with live.browser.new_context(base_url=live_studio.url, viewport=DESKTOP, reduced_motion="reduce") as context:
        context.add_init_script(FEW_FRAMES)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: problems.append(str(error.error)))
        context.on("request", check_request)
        context.on("response", check_response)
        page = context.new_page()
        page.studio_url, page.problems = live_studio.url, problems
        yield page
    assert problems == []


def sign_in(page, user):
    client = Client()
    client.force_login(user)
    name = settings.SESSION_COOKIE_NAME
    page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": page.studio_url}])


def assert_accessible(page):
    """No serious or critical axe-core finding, and nothing wider than the window. A game's frame is left out."""
    found = Axe().run(page, options={"resultTypes": ["violations"], "iframes": False}).response["violations"]
    serious = {
        finding["id"]: [node["html"][:200] for node in finding["nodes"]]
        for finding in found
        if finding["impact"] in ("serious", "critical")
    }
    assert serious == {}, f"{page.url}: {serious}"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{page.url} scrolls sideways"


def play(page, frame="[data-game-frame]"):
    """Tap the framed game until its host says that a round has started. Returns its canvas."""
    page.evaluate(
        """() => {
            window.roundStarted = false;
            addEventListener("message", ({ data }) => (window.roundStarted ||= data.type === "game_start"));
        }"""
    )
    canvas = page.locator(frame).first.content_frame.locator("#game-engine")
    for _ in range(PATIENCE_MS // 200):
        canvas.click(delay=50)
        if page.evaluate("new Promise((done) => setTimeout(() => done(window.roundStarted), 150))"):
            return canvas
    raise AssertionError("the game did not start")


def expect_red(page, red):
    """Wait until the top left corner of the page's game has this much red, by which a test's game shows a number."""
    corner = "document.querySelector('canvas')?.getContext('2d').getImageData(4, 4, 1, 1).data[0]"

    def is_shown():
        with suppress(Error):  # The frame may be loading.
            return page.frames[-1].evaluate(corner) == red

    wait_until(is_shown)
