from django.urls import reverse
from playwright.sync_api import expect

from generation.state import Request
from studio.gallery import publishing
from studio.gallery.models import Listing, Round, Submission
from studio.jobs.models import Job
from studio.jobs.services import start_create
from tests.support.browser import PHONE, assert_accessible, play, sign_in
from tests.support.replies import CLEAN, starter_route
from tests.support.servers import wait_until

# A round of this starter soon ends when nobody taps.
FILL = {"starter": "flappy", "fits": True, "subject": "a bird flies through gaps", "config": {"title": "Little Wings"}}


def test_an_accepted_game_is_approved_by_keyboard_played_from_the_gallery_and_rises(
    studio_model, page, make_version, creator, admin
):
    studio_model.script |= starter_route(fill=FILL, **{"review-version": CLEAN})
    job = start_create(owner=creator, request=Request(idea="a bird flies through gaps", route="starter"))
    wait_until(lambda: Job.objects.get(pk=job.pk).ended)
    job.refresh_from_db()
    assert job.result["report"]["decision"] == "accept"

    sign_in(page, creator)
    page.goto(reverse("web:game", args=[job.game_id]))
    page.locator("[data-publishing] summary").click()
    page.get_by_role("button", name="Send for review").click()
    wait_until(lambda: Submission.objects.filter(status="waiting").exists())
    rival, dull = (
        publishing.request_publishing(version=make_version(creator, title=title), by=creator)
        for title in ("Rival", "Dull")
    )

    sign_in(page, admin)
    page.goto(reverse("desk:queue"))
    assert_accessible(page)
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    for title in ("Little Wings", "Rival"):
        arrive(page, title)
        page.keyboard.press("a")
        page.keyboard.press("Enter")
    arrive(page, "Dull")
    page.keyboard.press("r")
    page.keyboard.type("A copy of Rival.")
    page.keyboard.press("Enter")
    arrive(page, "Review desk")
    assert Submission.objects.get(pk=dull.pk).reason == "A copy of Rival."

    page.goto(reverse("desk:version", args=[job.version_id]))
    assert_accessible(page)
    play(page)
    assert not Round.objects.exists(), "a preview was counted"

    page.context.clear_cookies()
    page.set_viewport_size(PHONE)
    page.goto(reverse("gallery:index"))
    expect(page.locator(".game-card h2")).to_have_text(["Rival", "Little Wings"])
    assert_accessible(page)
    page.get_by_role("link", name="Little Wings").click()
    arrive(page, "Little Wings")
    with page.expect_response("**/rounds/finish/"):
        play(page)
    page.goto(reverse("gallery:index"))
    expect(page.locator(".game-card h2")).to_have_text(["Little Wings", "Rival"])
    expect(page.locator(".game-card").first).to_contain_text("1 of 1 round finished")

    sign_in(page, admin)
    page.goto(rival.get_absolute_url())
    page.keyboard.press("t")
    page.keyboard.type("Reported.")
    page.keyboard.press("Enter")
    arrive(page, "Review desk")
    assert [listing.title for listing in Listing.objects.published()] == ["Little Wings"]


def arrive(page, heading):
    expect(page.get_by_role("heading", level=1)).to_have_text(heading)
    page.wait_for_load_state()
