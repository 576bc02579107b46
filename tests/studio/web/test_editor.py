import io
import re

from django.contrib.sessions.models import Session
from PIL import Image
from playwright.sync_api import expect

from studio.jobs.models import Controls
from tests.support.browser import sign_in

THROWING = "export function trip(round) {\n  if (round.elapsedMs > 3000) missing();\n}\n"


def test_an_edit_outlives_a_refusal_a_lost_connection_and_a_sign_in_and_is_mended_at_its_fault(
    page, creator, make_version
):
    version = make_version(creator)
    editor = f"/versions/{version.pk}/edit/"
    sign_in(page, creator)
    page.goto(editor)
    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    save = page.get_by_role("button", name="Check and save")

    page.get_by_role("button", name="New file").click()
    page.get_by_label("File name").fill("trip.js")
    page.keyboard.press("Enter")
    page.get_by_label("trip.js").fill(THROWING)
    page.get_by_role("tab", name="render.js").click()
    render = page.get_by_label("render.js")
    edited = 'import { trip } from "./trip.js";\n' + render.input_value().replace(
        "  drawBackdrop(", "  trip(round);\n  drawBackdrop("
    )
    render.fill(edited)

    Controls.objects.update_or_create(pk=1, defaults={"paused": True})
    save.click()
    expect(page.get_by_role("alert")).to_contain_text("paused")
    Controls.objects.update(paused=False)
    page.get_by_role("link", name="My games").click()
    page.wait_for_url("/games/")
    assert warnings == ["beforeunload"]

    page.goto(editor)
    page.context.set_offline(True)
    with page.expect_event("requestfailed"):
        save.click()
    page.context.set_offline(False)
    first_tab, page = page, page.context.new_page()
    page.goto(editor)
    expect(page.get_by_text("What you had typed and not saved is back.")).to_be_visible()

    Session.objects.all().delete()
    page.get_by_role("button", name="Check and save").click()
    page.wait_for_url(re.compile("/sign-in/"))
    sign_in(first_tab, creator)
    page.goto(editor)
    expect(page.get_by_label("render.js")).to_have_value(edited)
    expect(page.get_by_label("trip.js")).to_have_value(THROWING)
    page.get_by_role("button", name="Check and save").click()

    expect(page.locator(".notice.bad")).to_contain_text("The game runs into an error while it is played.")
    expect(page.locator(".notice.bad")).to_contain_text("no task was used")
    page.get_by_role("link", name="Watch this moment").click()
    viewer = page.frame_locator("#game-frame")
    expect(viewer.locator("#readout")).to_have_text(re.compile(r"\d{3} / "))
    expect(viewer.get_by_role("alert")).to_contain_text("missing is not defined")
    stage = Image.open(io.BytesIO(page.locator("#game-frame").screenshot())).convert("RGB")
    assert sum(stage.getpixel((stage.width // 2, stage.height // 4))) > 150
