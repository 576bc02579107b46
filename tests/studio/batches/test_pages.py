import json
import threading
from pathlib import Path

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from studio.batches.models import Batch
from tests.support.batches import batch_script, fill, idea_in
from tests.support.browser import PHONE, assert_accessible, sign_in

GOOD = ["a hedgehog pops balloons", "点亮夜空里的孔明灯", "tap the moles in the allotment", "章鱼厨师戳寿司"]
BAD = [
    f"{kind} {word}"
    for word in ("yak", "submarine", "饺子和汤圆", "lighthouse keeper")
    for kind in ("unsafe", "garbled", "off-topic")
]
TWENTY = [*GOOD, *BAD, "refused", f"{GOOD[0]}!", f"{GOOD[1]}。", "pop the soap bubbles"]


def test_twenty_ideas_run_unattended_from_the_page_into_a_report(studio_model, page, admin):
    watched = threading.Event()

    def hold_the_last(request):
        if idea_in(request) == TWENTY[-1]:
            watched.wait(150)
        return fill(request)

    studio_model.script |= batch_script(fill=hold_the_last)
    sign_in(page, admin)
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
    page.get_by_role("link", name="5 in the review queue").click()
    expect(page.get_by_role("link", name=GOOD[1])).to_be_visible()


FORM = {"route": "starter", "plays_per_idea": 3, "calls_at_once": 3, "gap_seconds": 0.3, "minutes": 30, "cases": 40}


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"ideas": " "}, "no ideas"),
        ({"ideas": "a cat", "calls_at_once": 0}, "greater than or equal to 1"),
        ({"ideas": "a cat", "route": "code"}, "model"),
    ],
)
def test_a_bad_form_says_why_and_starts_nothing(client, admin, fields, named):
    client.force_login(admin)
    response = client.post(reverse("batches:index"), FORM | fields)
    assert (response.status_code, Batch.objects.count()) == (400, 0)
    assert named in str(response.context["form"].errors)


def test_sending_twice_runs_once_and_a_batch_can_be_stopped_and_compared(client, admin):
    client.force_login(admin)
    for fields in ({}, {}, {"afresh": "on"}):
        client.post(reverse("batches:index"), FORM | {"golden": ""} | fields)
    first, second = Batch.objects.order_by("pk")
    assert (first.items.count(), first.runs.count()) == (40, 1)
    assert "Stopped" in client.post(reverse("batches:stop", args=[first.pk]), follow=True).text
    assert "Running" in client.post(reverse("batches:resume", args=[first.pk]), follow=True).text
    assert "Comparison" in client.get(reverse("batches:report", args=[first.pk]), {"compare": second.pk}).text
    assert client.get(first.get_absolute_url(), {"compare": "x"}).status_code == 404


@pytest.mark.parametrize("name", ["batch", "progress", "ledger", "report", "resume", "stop", "unfreeze"])
def test_a_creator_cannot_reach_batches(client, creator, name):
    client.force_login(creator)
    assert client.post(reverse(f"batches:{name}", args=[1])).status_code == 403
    assert client.post(reverse("batches:index"), FORM | {"golden": ""}).status_code == 403
