"""People play a buggy game by hand, against the real server, workers and judge."""

from django.urls import reverse
from playwright.sync_api import expect

from studio.gallery.publishing import approve, request_publishing
from studio.games.models import Version
from studio.problems.models import Problem
from tests.support.browser import PHONE, assert_accessible, play, sign_in
from tests.support.problems import BONUS_RULE, ERROR, GIVES_BONUS, JUMP_RULE, JUMPS, logic_reply
from tests.support.servers import wait_until

TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def verified(page, number):
    expect(page.get_by_role("heading", name=f"Version {number} is verified")).to_be_visible()
    expect(page.locator("[data-version]")).to_have_text(f"v{number}")
    return page.locator(".result").last


def test_a_creators_report_and_a_visitors_error_end_in_proved_fixes(studio_model, page, creator, admin, buggy):
    approve(submission=request_publishing(version=buggy, by=creator), by=admin)
    page.set_viewport_size(PHONE)
    page.goto(buggy.listing.get_absolute_url())
    expect(page.get_by_text("If the game breaks, its creator is sent the error")).to_be_visible()
    play(page)
    assert not Problem.objects.exists()
    page.keyboard.press(".")
    wait_until(Problem.objects.exists)

    # The second play begins with a save, which its replay needs.
    sign_in(page, creator)
    page.goto(reverse("web:game", args=[buggy.game_id]))
    play(page)
    page.reload()
    canvas = play(page)
    canvas.click(position={"x": 50, "y": 200})
    page.keyboard.press(",")
    canvas.evaluate(TWO_FRAMES)
    studio_model.script |= {"plan": "?", "rules": JUMP_RULE, "rewrite": logic_reply(jump=JUMPS)}
    page.get_by_role("button", name="Something is wrong").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Your play so far is attached")
    dialog.get_by_label("What happened").fill("The comma should make me jump")
    assert_accessible(page)
    dialog.get_by_role("button", name="Fix it").click()
    expect(verified(page, 2)).to_contain_text("The replay ends just as your play did.")
    asked = studio_model.asked("rules")[0]
    assert 'keyDown "Comma"' in asked.text and 'save: {"visits":' in asked.text and len(asked.images) > 2

    page.get_by_role("tab", name="Problems").click()
    met = page.locator(".problem", has_text=ERROR)
    expect(met).to_contain_text("A visitor met it once")
    assert_accessible(page)
    met.get_by_role("link", name="Watch the play").click()
    expect(page.locator("[data-game-frame]").content_frame.get_by_role("alert")).to_contain_text(ERROR)
    assert_accessible(page)
    page.get_by_role("link", name="Back").click()
    studio_model.script |= {"rules": BONUS_RULE, "rewrite": logic_reply(bonus=GIVES_BONUS, jump=JUMPS)}
    met.get_by_role("button", name="Fix it").click()
    expect(verified(page, 3)).to_contain_text("the same play reaches that moment, and goes on with no fault")
    rules = {rule.says: rule.status for rule in Version.objects.get(number=3).verdict.rules}
    assert rules == {"The comma makes the hero jump": "proved", "The full stop gives a bonus": "proved"}
