import re

from playwright.sync_api import expect

from studio.games.models import Game
from tests.support.browser import sign_in


def test_an_idea_and_a_title_are_kept_for_their_user_until_they_are_taken(page, creator, other_creator, make_version):
    make_version(creator)
    sign_in(page, creator)
    page.goto("/")
    idea, other_tab = page.locator("#idea"), page.context.new_page()
    idea.fill("a cat catches fish")
    page.get_by_role("radio", name="Starter").check()
    page.get_by_role("button", name="中文").click()
    expect(page.locator("html")).to_have_attribute("lang", "zh-hans")
    expect(idea).to_have_value("a cat catches fish")
    expect(page.locator("[value=starter]")).to_be_checked()
    page.get_by_role("button", name="English").click()

    sign_in(page, other_creator)
    other_tab.goto("/")
    assert other_tab.locator("#idea").input_value() == ""
    sign_in(page, creator)
    other_tab.reload()
    expect(other_tab.locator("#idea")).to_have_value("a cat catches fish")
    other_tab.locator("#idea").fill("a snake")
    page.reload()
    expect(idea).to_have_value("a cat catches fish")
    idea.press("Enter")
    page.wait_for_url(re.compile("/job/|/games/"))
    other_tab.reload()
    expect(other_tab.locator("#idea")).to_have_value("a snake")
    other_tab.locator("#idea").fill("")
    page.goto("/")
    assert idea.input_value() == ""

    page.goto("/games/?q=Cat catches fish")
    page.get_by_label("More for Cat catches fish").last.click()
    page.get_by_role("button", name="Rename").click()
    title = page.get_by_role("dialog").get_by_label("Title")
    title.fill("long " * 30)
    title.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("A title has 1 to 120 characters.")
    expect(title).to_have_value("long " * 30)
    title.fill("Short ")
    with page.expect_navigation():
        title.press("Enter")
    assert Game.objects.earliest("pk").title == "Short"
    assert "?q=" in page.url
    assert "Short" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
