"""A creator changes a game in the browser, against the real server, workers and judge."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from studio.games.models import Version
from studio.jobs.models import Job
from tests.support.browser import PHONE, assert_accessible, play, sign_in
from tests.support.changes import (
    COMBO_LOGIC,
    COMBO_REPLY,
    COMBO_RULE,
    GEMS,
    intent_plan,
    new_rules,
    picture_file,
    value_plan,
)
from tests.support.replies import code_route
from tests.support.servers import wait_until
from tests.support.sounds import tone

CORNER = "canvas => [...canvas.getContext('2d').getImageData(5, 5, 1, 1).data].slice(0, 3)"


@pytest.fixture
def game_page(page, creator, base):
    sign_in(page, creator)
    page.goto(reverse("web:game", args=[base.game_id]))
    return page


def ask(page, words):
    page.get_by_label("Describe a change").fill(words)
    page.get_by_label("Describe a change").press("Enter")
    expect(page.get_by_label("Describe a change")).to_have_value("")
    expect(page.get_by_text("Planning the change")).to_have_count(0)
    return page.locator("form.plan")


def verified(page, number):
    expect(page.locator("[data-version]")).to_have_text(f"v{number}")
    expect(page.get_by_role("heading", name=f"Version {number} is verified")).to_be_visible()
    return Version.objects.get(number=number)


def test_each_category_from_words_to_a_verified_version(studio_model, game_page, base):
    page, script = game_page, studio_model.script
    script |= code_route(rewrite=COMBO_REPLY)

    script["plan"] = {"category": "unclear", "clarify": "Longer, or <b>prettier</b>?"}
    ask(page, "make it better")
    expect(page.get_by_text("Longer, or <b>prettier</b>?")).to_be_visible()

    script["plan"] = value_plan("ROUND_MS", 5000, also=[{"id": "CAVE_COLOR", "value": "#103080"}])
    card = ask(page, "longer, and blue")
    for shown in ("Low risk", "4000", "#2b2350", "core.js"):
        expect(card).to_contain_text(shown)
    assert_accessible(page)
    card.get_by_label("Round length in ms", exact=True).fill("3000")
    card.get_by_role("button", name="Confirm").dblclick()
    files = verified(page, 2).files
    assert files["core.js"] == GEMS["core.js"].replace("= 4000", "= 3000").replace("#2b2350", "#103080")
    expect(page.locator(".result")).to_contain_text("phase")

    script["plan"] = value_plan("LAYOUT", ["#####"], kind="level")
    ask(page, "只留一行").get_by_role("button", name="Confirm").click()
    assert "[\n  '#####',\n];" in verified(page, 3).files["core.js"]

    script["plan"] = value_plan(
        "gem", "<svg width='8' height='8'><circle cx='4' cy='4' r='4' fill='red'/></svg>", kind="asset"
    )
    ask(page, "round gems").get_by_role("button", name="Confirm").click()
    assert "data:image/svg+xml;base64" in verified(page, 4).files["assets.js"]

    script |= {"plan": intent_plan("behavior", "Add a combo."), "rules": new_rules(COMBO_RULE)}
    card = ask(page, "hits should build a combo")
    card.get_by_label("What the game should do").fill("Add a slow combo.")
    card.get_by_role("button", name="Confirm").click()
    assert verified(page, 5).files["game-logic.js"] == COMBO_LOGIC
    assert "Add a slow combo." in studio_model.asked("rewrite")[0].text

    page.get_by_role("tab", name="Rules").click()
    page.get_by_role("button", name="Retire “The sixth gem is worth double”").click()
    expect(page.locator("form.plan del")).to_have_text("The sixth gem is worth double")
    page.locator("form.plan").get_by_role("button", name="Cancel").click()

    del script["rules"]
    script["plan"] = intent_plan("big-change", "A balloon game.")
    card = ask(page, "make it a balloon game")
    expect(card).to_contain_text("High risk")
    card.get_by_role("button", name="Confirm").click()
    remake = verified(page, 6)
    assert (remake.origin, remake.base_version.number, remake.game) == ("remake", 5, base.game)
    assert [check["holds"] for check in remake.details["proof"]["assertions"].values()] == [True]
    assert "Tap gems in a cave." in studio_model.asked("design")[0].text
    assert Job.objects.count() == 5


def test_cancel_and_failure_leave_the_game_as_it_was(studio_model, game_page, base):
    page = game_page
    page.set_viewport_size(PHONE)
    studio_model.script["plan"] = value_plan("GEM_POINTS", 0)

    ask(page, "no points").get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("heading", name="Cancelled")).to_be_visible()
    assert not Job.objects.exists()

    ask(page, "no points after all").get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("heading", name="The change was not made")).to_be_visible()
    expect(page.locator(".result").last).to_contain_text("A round does not run its course")
    assert_accessible(page)
    assert Version.objects.get().files == GEMS


def test_with_no_model_values_are_tuned_previewed_compared_and_undone(game_page, base):
    page = game_page
    form = ask(page, "宝石大一点")
    expect(form).to_contain_text("No model is connected")
    expect(form.locator(".control").first).to_contain_text("Gem size")

    page.get_by_role("tab", name="Tune").click()
    page.locator("#tune").get_by_label("Cave colour: colour picker").fill("#ff0000")
    expect(page.get_by_text("Unsaved preview")).to_be_visible()
    wait_until(
        lambda: page.locator("#game-frame").content_frame.locator("#game-engine").evaluate(CORNER) == [255, 0, 0]
    )
    page.locator("#tune").get_by_label("Gem size: slider").fill("60")
    assert_accessible(page)
    assert not Job.objects.exists()
    page.locator("#tune").get_by_role("button", name="Save as a new version").click()
    assert verified(page, 2).files["core.js"] == GEMS["core.js"].replace("#2b2350", "#ff0000").replace("= 80", "= 60")

    page.get_by_role("button", name="Undo").click()
    expect(page.locator("[data-version]")).to_have_text("v1")
    page.get_by_role("tab", name="Tune").click()
    upload = page.get_by_label("Replace the picture gem")
    upload.set_input_files({"name": "notes.png", "mimeType": "image/png", "buffer": b"not a picture"})
    expect(page.get_by_text("notes.png is not a whole PNG")).to_be_visible()
    page.keyboard.press("Escape")
    upload.set_input_files({"name": "gem.png", "mimeType": "image/png", "buffer": picture_file((900, 900))})
    page.get_by_role("button", name="Use the pictures").click()
    page.get_by_role("button", name="Confirm").click()
    branch = verified(page, 3)
    assert branch.base_version == base and "data:image/webp" in branch.files["assets.js"]

    page.get_by_role("tab", name="Versions").click()
    assert_accessible(page)
    page.get_by_label("Compare version 2").click()
    expect(page.locator(".diff .added mark")).to_have_text(["60", "#ff0000"])
    for number in (1, 2):
        play(page, f'iframe[title="Version {number}"]')
    assert_accessible(page)


def test_a_tune_is_uploaded_heard_in_its_plan_and_removed(game_page):
    page = game_page
    page.set_viewport_size(PHONE)

    def upload(content):
        page.get_by_role("tab", name="Tune").click()
        file = {"name": "song.wav", "mimeType": "audio/wav", "buffer": content}
        page.get_by_label("Upload: Your own music").set_input_files(file)

    upload(b"words")
    expect(page.get_by_text("song.wav is not a whole MP3")).to_be_visible()
    upload(tone())
    card = page.locator("form.plan")
    expect(card).to_contain_text("Change a sound")
    assert card.locator("audio").evaluate("(audio) => audio.play().then(() => audio.duration)") > 0.9
    card.get_by_role("button", name="Confirm").click()
    assert 'music: "data:audio/mpeg;base64,' in verified(page, 2).files["assets.js"]
    page.get_by_role("tab", name="Tune").click()
    assert_accessible(page)
    page.get_by_role("button", name="Remove: Your own music").click()
    card.get_by_role("button", name="Confirm").click()
    assert "data:audio" not in verified(page, 3).files["assets.js"]
