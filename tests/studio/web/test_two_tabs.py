"""Two tabs of one browser, while a job is under way."""

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from playwright.sync_api import expect

from studio.api.models import ApiKey
from studio.gallery.publishing import request_publishing
from studio.games.models import Game
from studio.jobs.models import Controls, Job
from tests.studio.web.test_live_job import held
from tests.support.browser import sign_in
from tests.support.replies import code_route


def start_a_job_that_hangs(page, model):
    model.script |= code_route(code=held("First the rules.", "", model.closed))
    page.goto("/")
    page.locator("#idea").fill("a child pops balloons")
    page.keyboard.press("Enter")
    expect(page.locator("[data-text]")).to_have_text("First the rules.")
    return Job.objects.get(kind="create")


def test_an_old_tab_decides_nothing(page, studio_model, admin, creator, make_version):
    sign_in(page, admin)
    job, old = start_a_job_that_hangs(page, studio_model), page.context.new_page()

    def open_both(path):
        for tab in (old, page):
            tab.goto(path)

    def press(tab, name):
        with tab.expect_navigation():
            tab.get_by_role("button", name=name, exact=True).last.click()

    open_both("/desk/settings/")
    page.get_by_label("Pause the studio").check()
    press(page, "Save")
    old.get_by_label("Daily spending cap").fill("7")
    press(old, "Save")
    expect(old.locator(".messages")).to_contain_text("“Pause the studio” is now on.")
    press(old, "Save")
    assert (Controls.load().paused, Controls.load().daily_cap_dollars) == (True, 7)

    open_both(request_publishing(version=make_version(creator), by=creator).get_absolute_url())
    page.keyboard.press("R")
    page.locator("#reject-reason").fill("Too dark.")
    press(page, "Reject")
    old.keyboard.press("A")
    press(old, "Approve")
    expect(old.locator(".messages")).to_contain_text("Version 1 was rejected: “Too dark.”")
    assert not Game.objects.exclude(published=None).exists()

    old.goto("/keys/")
    old.get_by_label("What is it for?").fill("my script")
    press(old, "Issue a key")
    old.reload()
    expect(old.locator(".messages")).to_contain_text("has been issued")
    assert ApiKey.objects.count() == 1

    # The desk's page of a job follows it, and leaves unfolded what is being read.
    open_both(f"/desk/jobs/{job.pk}/")
    old.locator("details.call summary").first.click()
    press(page, "Cancel the job")
    expect(old.locator(".page-head .badge")).to_have_text("Cancelled")
    expect(old.locator("details.call[open]")).to_have_count(1)


def test_a_signed_out_tab_is_cut_off_and_its_cancel_says_so(page, studio_model, creator):
    # The server does not know the tests' quick hash.
    creator.password = PBKDF2PasswordHasher().encode("a long test password", "salt" * 6)
    creator.save()
    sign_in(page, creator)
    job, other = start_a_job_that_hangs(page, studio_model), page.context.new_page()
    other.goto("/games/")

    with other.expect_navigation():
        other.locator("form[action='/sign-out/']").evaluate("form => form.submit()")

    expect(page.get_by_text("You are signed out")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("The job was not cancelled.")).to_be_visible()
    assert not Job.objects.get(pk=job.pk).ended

    page.get_by_role("link", name="Sign in").click()
    page.get_by_label("Name").fill("creator")
    page.get_by_label("Password").fill("a long test password")
    page.keyboard.press("Enter")
    expect(page.locator("[data-text]")).to_have_text("First the rules.")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("The job was cancelled.")).to_be_visible()
