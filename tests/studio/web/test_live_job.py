import re
import threading

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from studio.jobs.models import Job
from tests.support.browser import PHONE, assert_accessible, play, sign_in
from tests.support.model import DONE, Stream, delta
from tests.support.replies import GAME, code_route, files_reply
from tests.support.servers import wait_until

CRASH = "if (pointer.pressed) tap(pointer); if (round.view().score === 2) state.missing.boom();"
BROKEN = GAME | {"game-logic.js": GAME["game-logic.js"].replace("if (pointer.pressed) tap(pointer);", CRASH)}
KEEP_SOCKETS = """window.WebSocket = class extends WebSocket {
    constructor(url) { super(window.unplugged ? new URL("/ws/nowhere/", url) : url); window.socket = this; }
};"""


def held(first, rest, release):
    """A reply whose first part arrives at once, and the rest when the test says so."""

    def chunks():
        yield delta(first)
        release.wait(120)
        yield from (delta(rest), delta(finish_reason="stop"), DONE)

    return lambda request: Stream(chunks())


def assert_socket_refused(page, studio, job, *, origin=None):
    cookies = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in page.context.cookies())
    url = f"{studio.url.replace('http', 'ws')}/ws/jobs/{job.pk}/"
    with pytest.raises(InvalidStatus, match="403"):
        connect(url, origin=origin or studio.url, additional_headers={"Cookie": cookies}, proxy=None)


def test_a_job_is_watched_through_a_reload_and_a_dropped_connection_to_its_failure(
    page, live_studio, studio_model, creator, other_creator
):
    coded, mended = threading.Event(), threading.Event()
    studio_model.script |= code_route(
        code=held("First the <b>rules</b>.", files_reply(BROKEN), coded),
        fix=held("Looking again.", files_reply({"game-logic.js": BROKEN["game-logic.js"]}), mended),
    )
    sign_in(page, creator)
    page.add_init_script(KEEP_SOCKETS)
    page.goto("/")
    page.locator("#idea").fill("a child pops balloons")
    page.keyboard.press("Enter")
    text, steps = page.locator("[data-text]"), page.locator("[data-step] b")

    def stored_titles():
        return [str(step.title) for step in Job.objects.get().steps.all()]

    for _ in range(2):
        expect(text).to_have_text("First the <b>rules</b>.")
        expect(page.locator("[data-heading]")).to_have_text("Coding")
        expect(steps).to_have_text(stored_titles())
        expect(page.locator("[data-step='1'] pre")).to_contain_text("tap five balloons")
        page.reload()

    expect(text).to_be_visible()
    page.evaluate("window.unplugged = true; socket.close()")
    expect(page.get_by_text("The connection dropped.")).to_be_visible()
    coded.set()
    wait_until(lambda: studio_model.asked("fix"))
    page.evaluate("window.unplugged = false")
    expect(text).to_have_text("Looking again.")
    expect(steps).to_have_text(stored_titles())
    # The code was finished while the page was not listening.
    expect(page.locator("[data-step='4'] pre")).to_contain_text("state.missing.boom()")
    expect(page.locator("[data-heading]")).to_contain_text("Repair 1")
    expect(page.locator(".arch.fail").first).to_contain_text("B")
    expect(page.locator("[data-shot]")).to_be_visible()
    expect(page.locator("[data-usage]")).to_contain_text(f"{Job.objects.get().tokens:,} tokens")
    page.set_viewport_size(PHONE)
    text.scroll_into_view_if_needed()
    for part in ("[data-clock]", ".arches", "[data-shot]"):
        expect(page.locator(part)).to_be_in_viewport()
    assert_accessible(page)

    mended.set()
    expect(page.get_by_text("Unverified")).to_be_visible()
    assert_accessible(page)
    play(page)
    frame = Job.objects.get().last_play().verdict.gates["B"].frame
    page.locator("[data-gate=B]").get_by_role("link").click()
    expect(page.frame_locator("#game-frame").locator("#readout")).to_have_text(re.compile(f"^{frame} /"))
    assert_accessible(page)

    studio_model.script["code"] = held("Once more.", "", studio_model.closed)
    page.get_by_role("link", name="Back").click()
    page.get_by_role("button", name="Try again").click()
    expect(text).to_have_text("Once more.")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("The job was cancelled.")).to_be_visible()

    job = Job.objects.first()
    assert_socket_refused(page, live_studio, job, origin="http://127.0.0.1:1")
    sign_in(page, other_creator)
    assert_socket_refused(page, live_studio, job)
    page.context.clear_cookies()
    assert_socket_refused(page, live_studio, job)
