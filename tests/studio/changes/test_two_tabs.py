"""Nothing that a creator made or typed is lost to an older tab, a job under way, a reload or a cut connection."""

import json
import threading

from django.urls import reverse
from playwright.sync_api import expect

from modify.change import Edit
from modify.values.edits import apply_edits
from studio.games.models import Version
from studio.jobs.models import ModelCall
from tests.support.browser import assert_accessible, sign_in
from tests.support.changes import COMBO_LOGIC, COMBO_REPLY, GEMS, intent_plan, picture_file, value_plan
from tests.support.servers import wait_until


def tune(page, label, value):
    page.get_by_role("tab", name="Tune").click()
    field = page.locator("#tune").get_by_label(label, exact=True)
    field.fill(value)
    return field


def save(page):
    page.locator("#tune").get_by_role("button", name="Save as a new version").click()


def ask(page, words):
    page.get_by_label("Describe a change").fill(words)
    page.get_by_label("Describe a change").press("Enter")


def test_changes_queue_behind_a_running_job_and_a_collision_asks(studio_model, page, creator, base):
    written = threading.Event()
    studio_model.script |= {"plan": intent_plan("behavior", "Add a combo.")}
    studio_model.script |= {"rewrite": lambda request: written.wait(60) and COMBO_REPLY}
    sign_in(page, creator)
    older = page.context.new_page()
    for tab in page, older:
        tab.goto(reverse("web:game", args=[base.game_id]))
    editor = page.context.new_page()
    editor.goto(reverse("web:edit", args=[base.pk]) + "#core.js")

    ask(page, "a combo")
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("heading", name="Making the change")).to_be_visible()
    tune(page, "Gem size", "60")
    save(page)
    expect(page.get_by_role("heading", name="Queued behind the change before it")).to_be_visible()
    page.get_by_label("Describe a change").fill("typed while they run")
    written.set()

    expect(page.locator("[data-version]")).to_have_text("v3")
    expect(page.get_by_label("Describe a change")).to_have_value("typed while they run")
    expect(page.get_by_label("Describe a change")).to_be_focused()

    tune(older, "Gem size", "50")
    save(older)
    expect(older.get_by_text("Gem size is now 60, no longer 80.")).to_be_visible()
    expect(older.locator("[data-version]")).to_have_text("v3")
    assert_accessible(older)
    older.get_by_role("button", name="Apply mine anyway").click()
    expect(older.locator("[data-version]")).to_have_text("v4")
    expect(older.locator(".result").last.locator(".value")).to_contain_text(["60", "50"])
    page.close(), older.close()

    editor.get_by_label("core.js").fill(GEMS["core.js"].replace("= 10;", "= 20;"))
    editor.get_by_role("button", name="Check and save").click()
    expect(editor.locator("[data-version]")).to_have_text("v5")
    values = [Edit(id="GEM_SIZE", value=50), Edit(id="GEM_POINTS", value=20)]
    assert Version.objects.get(number=5).files == apply_edits(GEMS, values) | {"game-logic.js": COMBO_LOGIC}


def test_typed_words_and_values_outlive_whatever_happens(studio_model, page, creator, base):
    answered = threading.Event()
    studio_model.script["plan"] = lambda request: answered.wait(60) and value_plan("GEM_SIZE", 90)
    sign_in(page, creator)
    page.goto(reverse("web:game", args=[base.game_id]))
    words = page.get_by_label("Describe a change")

    ask(page, "bigger gems")
    expect(words).to_have_value("")
    page.reload()
    page.locator("[data-planning]").get_by_role("button", name="Cancel").click()
    expect(words).to_have_value("bigger gems")
    wait_until(lambda: ModelCall.objects.filter(status="failed").exists())

    words.press("Enter")
    expect(page.get_by_text("Planning the change")).to_be_visible()
    words.fill("and then")
    answered.set()
    planned = page.locator("form.plan").get_by_label("Gem size", exact=True)
    planned.fill("70")

    level = json.dumps([["#" if (x + y) % 9 else "." for x in range(58)] for y in range(58)])
    page.get_by_role("tab", name="Tune").click()
    page.locator("#tune").get_by_text("Edit as text").click()
    tune(page, "Layout, as text", level).blur()
    expect(page.get_by_text("must be text, not a list.")).to_be_visible()
    tune(page, "Layout, as text", json.dumps(["#." * 99] * 99)).blur()
    expect(page.get_by_text("Unsaved preview")).to_be_visible()
    page.locator("#game-frame").content_frame.locator("#game-engine").wait_for()
    page.get_by_role("button", name="Reset").click()

    points = tune(page, "Points for a gem", "0")
    points.press("Enter")
    page.context.set_offline(True)
    save(page)
    expect(page.locator("#tune").get_by_text("The studio did not answer")).to_be_visible()
    page.context.set_offline(False)
    assert not base.game.jobs.exists()
    save(page)
    expect(page.get_by_role("heading", name="The change was not made")).to_be_visible()
    page.reload()
    expect(planned).to_have_value("70")
    expect(words).to_have_value("and then")

    page.get_by_role("tab", name="Tune").click()
    upload = {"name": "gem.png", "mimeType": "image/png", "buffer": picture_file()}
    page.get_by_label("Replace the picture gem").set_input_files(upload)
    page.get_by_role("button", name="Use the pictures").click()
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("[data-version]")).to_have_text("v2")
    expect(points).to_have_value("0")
