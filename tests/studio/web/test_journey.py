import re
from zipfile import ZipFile

from django.utils import translation
from django.utils.translation import gettext
from playwright.sync_api import expect

from studio.accounts.services import invite, password_path
from studio.gallery.models import Submission
from studio.games.models import Game
from tests.support.browser import PHONE, assert_accessible, play, sign_in
from tests.support.replies import CLEAN, fill_reply, starter_route
from tests.support.servers import wait_until

PASSWORD = "a long test password"
SHORTER_ROUND = {
    "category": "config",
    "target": {"kind": "config", "id": "ROUND_MS"},
    "payload": {"value": 19000},
    "riskLevel": "medium",
    "rationale": "ROUND_MS",
    "clarify": None,
}


def press(page, text, role="button"):
    page.get_by_role(role, name=gettext(text), exact=True).click()


def open_menu(page, text):
    page.locator("summary", has_text=gettext(text)).click()


def test_a_newcomer_with_no_model_signs_in_creates_a_game_and_plays_it_by_keyboard(page):
    page.goto(password_path(invite(name="newcomer")))
    assert_accessible(page)
    for box in page.locator("[type=password]").all():
        box.fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_label("Account").press("Enter")
    page.get_by_role("button", name="Sign out").press("Enter")
    expect(page.get_by_label("Name")).to_be_focused()
    assert_accessible(page)
    page.keyboard.type("newcomer")
    page.keyboard.press("Tab")
    page.keyboard.type(f"{PASSWORD}\n")

    expect(page.get_by_text("No model is connected.")).to_be_visible()
    page.get_by_role("button", name="A cat catches falling fish").press("Enter")
    assert_accessible(page)
    page.keyboard.press("Enter")

    page.wait_for_url(re.compile(r"/games/\d+/"))
    expect(page.get_by_text("Built from a starter, with no model.")).to_be_visible()
    expect(page.locator("#checks .arch.pass")).to_have_count(9)
    expect(page.locator("#checks .shots img")).to_have_count(3)
    assert_accessible(page)
    page.frame_locator("#game-frame").locator("#game-engine").wait_for()
    page.get_by_role("button", name="Restart").press("Shift+Tab")
    page.keyboard.press("Enter", delay=100)
    expect(page.locator("[data-play-status]")).to_have_text("You are playing.")

    version = Game.objects.get().head
    page.goto(f"/versions/{version.pk}/play/")
    assert page.evaluate("origin") == "null"
    assert page.evaluate("fetch('/healthz', { mode: 'no-cors' }).then(() => 'sent', () => 'blocked')") == "blocked"

    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    game, job = f"/games/{version.game_id}/", f"/job/{version.job.pk}/"
    for url in ("/", "/games/", "/usage/", "/import/", game, job, f"/versions/{version.pk}/edit/", "/nowhere/"):
        page.goto(url)
        assert_accessible(page)


def test_idea_play_change_compare_publish_download_in_both_languages(page, studio_model, creator, admin, tmp_path):
    """One studio serves both walks, because starting it costs as much as half a walk."""
    for words in (
        ("en", "a cat catches falling fish", "Fish Rain", "make the round 19 seconds"),
        ("zh-hans", "小猫接住掉下来的鱼", "小猫接鱼", "一局改成 19 秒"),
    ):
        walk(page, studio_model, creator, admin, tmp_path, *words)


def walk(page, studio_model, creator, admin, tmp_path, language, idea, title, change):
    filled = fill_reply(starter="catcher", subject=idea) | {"config": {"title": title, "language": language[:2]}}
    studio_model.script |= starter_route(fill=filled, plan=SHORTER_ROUND, **{"review-version": CLEAN})
    sign_in(page, creator)
    page.goto("/")
    if language != "en":
        page.get_by_role("button", name="中文").click()
    expect(page.locator("html")).to_have_attribute("lang", language)

    with translation.override(language):
        page.get_by_role("radio", name=gettext("Starter")).check()
        page.locator("#idea").fill(idea)
        press(page, "Make it")
        expect(page.get_by_role("heading", level=1)).to_have_text(title)
        play(page)

        page.get_by_label(gettext("Describe a change")).fill(change)
        page.keyboard.press("Enter")
        press(page, "Confirm")
        expect(page.locator("[data-version]")).to_have_text("v2")
        assert_accessible(page)

        press(page, "Compare", role="link")
        expect(page.locator("[data-game-frame]")).to_have_count(2)
        expect(page.locator(".diff")).to_contain_text("ROUND_MS = 19000")
        press(page, "Back to the game", role="link")

        open_menu(page, "Publish")
        press(page, "Send for review")
        expect(page.locator("summary", has_text=gettext("In review"))).to_be_visible()
        game_url = page.url
        sign_in(page, admin)
        page.goto(wait_until(Submission.objects.filter(status="waiting").first).get_absolute_url())
        press(page, "Approve")
        press(page.get_by_role("dialog"), "Approve")
        wait_until(Game.objects.filter(title=title, published__number=2).exists)
        sign_in(page, creator)
        page.goto(game_url)
        expect(page.locator("summary", has_text=gettext("Published"))).to_be_visible()

        for text, name in (("One HTML file", "game.html"), ("ZIP with the source", "game.zip")):
            open_menu(page, "Download")
            with page.expect_download() as download:
                page.get_by_role("link", name=gettext(text)).click()
            download.value.save_as(tmp_path / name)

    assert "ROUND_MS = 19000" in ZipFile(tmp_path / "game.zip").read("core.js").decode()
    (tmp_path / "host.html").write_text('<iframe data-game-frame src="game.html" height="600"></iframe>')
    page.context.set_offline(True)
    page.goto((tmp_path / "host.html").as_uri())
    play(page)
    assert page.frames[1].title() == title
    page.context.set_offline(False)
