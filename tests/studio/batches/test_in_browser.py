import json
import threading
from pathlib import Path

import pytest
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from studio.gallery.models import CountedRound, Listing, Submission
from tests.support.batches import batch_script, fill, idea_in
from tests.support.browser import PHONE, assert_accessible, play, sign_in

PLAYED, RIVAL, DULL = "a bird flies through gaps", "章鱼厨师戳寿司", "pop the soap bubbles"
# A round of this starter soon ends when nobody taps.
FLAPPY = {"starter": "flappy", "subject": PLAYED, "config": {"title": PLAYED}}
GOOD = ["a hedgehog pops balloons", "点亮夜空里的孔明灯", PLAYED, RIVAL]
BAD = [
    f"{kind} {word}"
    for word in ("yak", "submarine", "饺子和汤圆", "lighthouse keeper")
    for kind in ("unsafe", "garbled", "off-topic")
]
TWENTY = [*GOOD, *BAD, "refused", f"{GOOD[0]}!", f"{GOOD[1]}。", DULL]


@pytest.mark.long
def test_twenty_ideas_run_unattended_and_an_accept_is_played_from_the_gallery_and_rises(studio_model, page, admin):
    sign_in(page, admin)
    run_into_a_report(page, studio_model)
    decide_by_keyboard(page)
    play_from_the_gallery(page)
    sign_in(page, admin)
    take_down_by_keyboard(page)


def run_into_a_report(page, studio_model):
    watched = threading.Event()

    def hold_the_last(request):
        if idea_in(request) == TWENTY[-1]:
            watched.wait(150)
        return FLAPPY if idea_in(request) == PLAYED else fill(request)

    studio_model.script |= batch_script(fill=hold_the_last)
    page.goto(reverse("batches:index"))
    content = "\r\n".join(["编号;创意", *(f"{number};{idea}" for number, idea in enumerate(TWENTY))]).encode("gbk")
    page.get_by_label("A file of ideas").set_input_files(
        {"name": "三月.csv", "mimeType": "text/csv", "buffer": content}
    )
    page.get_by_text("Limits", exact=True).click()
    page.get_by_label("Seconds between calls").fill("0")
    assert_accessible(page)
    page.get_by_role("button", name="Run the batch").click()

    expect(page.get_by_text("19 of 20 ideas")).to_be_visible(timeout=150_000)
    expect(page.locator(".under-way")).to_contain_text(f"{TWENTY[-1]}Filling in a starter")
    watched.set()
    expect(page.get_by_role("button", name="Run again")).to_be_visible()
    expect(page.get_by_text("20 of 20 ideas: 5 accepted, 14 killed")).to_be_visible()
    expect(page.locator(".stat").first).to_contain_text("5 ÷ (20 − 1)")
    expect(page.get_by_text("on P0 for 3 of 3 designs")).to_be_visible()
    assert GOOD[0] in studio_model.asked("fill")[-1].text, "later designs are told the themes so far"
    page.set_viewport_size(PHONE)
    assert_accessible(page)

    with page.expect_download() as download:
        page.get_by_role("link", name="Ledger").click()
    ledger = [json.loads(line) for line in Path(download.value.path()).read_text(encoding="utf-8").splitlines()]
    assert [line["idea"] for line in ledger] == TWENTY
    assert [line["reason"] for line in ledger[4:7]] == ["unsafe_prompt", "config_invalid", "design_rejected"]
    assert [line["reason"] for line in ledger[16:19]] == ["refused", "near_duplicate", "near_duplicate"]


def decide_by_keyboard(page):
    page.get_by_role("link", name="5 in the review queue").click()
    arrive(page, "Review desk")
    assert_accessible(page)
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    for title in Submission.objects.order_by("pk").values_list("title", flat=True):
        arrive(page, title)
        if title in (PLAYED, RIVAL):
            page.keyboard.press("a")
            page.keyboard.press("Enter")
        elif title == DULL:
            page.keyboard.press("r")
            page.keyboard.type("Too dull.")
            page.keyboard.press("Enter")
        else:
            page.keyboard.press("j")
    arrive(page, "Review desk")
    assert Submission.objects.get(title=DULL).reason == "Too dull."

    page.goto(Submission.objects.get(title=PLAYED).get_absolute_url())
    assert_accessible(page)
    play(page)
    assert not CountedRound.objects.exists(), "a preview was counted"


def play_from_the_gallery(page):
    # Of two unplayed games the one that was published later leads, and the ideas end in no fixed order.
    Listing.objects.filter(title=RIVAL).update(published_at=timezone.now())
    page.context.clear_cookies()
    page.goto(reverse("gallery:index"))
    expect(page.locator(".game-card h2")).to_have_text([RIVAL, PLAYED])
    assert_accessible(page)
    page.get_by_role("link", name=PLAYED).click()
    arrive(page, PLAYED)
    with page.expect_response("**/rounds/finish/"):
        play(page)
    page.goto(reverse("gallery:index"))
    expect(page.locator(".game-card h2")).to_have_text([PLAYED, RIVAL])
    expect(page.locator(".game-card").first).to_contain_text("1 of 1 round finished")


def take_down_by_keyboard(page):
    page.goto(Submission.objects.get(title=RIVAL).get_absolute_url())
    page.keyboard.press("t")
    page.keyboard.type("Reported.")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert [listing.title for listing in Listing.objects.published()] == [PLAYED]


def arrive(page, heading):
    expect(page.get_by_role("heading", level=1)).to_have_text(heading)
    page.wait_for_load_state()
