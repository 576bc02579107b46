"""Saved progress in the studio and on the public page, and the jump to a level."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from studio.gallery import publishing
from studio.gallery.models import Listing
from tests.support.browser import assert_accessible, expect_red, play, sign_in
from tests.support.forms_of_play import levels

# A press wins the level, and the stage's red is its number.
BY_TAPS = {
    "spec": {"driver": {"type": "tap-targets", "targetsPath": "targets"}},
    "play": "s.targets = [{ x: 500, y: 900 }]; if (pointer.pressed && pointer.x > 450) { s.coins = 2; collect(); }",
    "background": "g.fillStyle = `rgb(${s.level},90,130)`; g.fillRect(0, 0, 540, 960);",
}


@pytest.fixture
def played(remembering_judge):
    files = levels(**BY_TAPS)
    judgement = remembering_judge.judge(files)
    assert judgement.verdict.passed, judgement.verdict.feedback
    return files, judgement


def win_a_level(page, canvas):
    box = canvas.bounding_box()
    canvas.click(position={"x": box["width"] * 0.95, "y": box["height"] / 2})


def test_a_save_is_one_players_for_one_game_and_a_jump_leaves_it_alone(page, make_version, creator, admin):
    first, other = make_version(creator), make_version(creator)
    saves = "Object.values({ ...localStorage }).filter((save) => save.includes('level')).sort().join()"
    sign_in(page, creator)
    page.goto(reverse("web:game", args=[first.game_id]))
    win_a_level(page, play(page))
    page.wait_for_function(f"""{saves} === '{{"level":2}}'""")

    second = make_version(creator, base=first)
    page.reload()
    expect(page.locator("[data-version]")).to_have_text("v2")
    expect_red(page, 2)
    page.get_by_label("Jump to a level").select_option(label="Level 3")
    expect_red(page, 3)
    expect(page.get_by_text("Play from here is not saved.")).to_be_visible()
    assert_accessible(page)
    win_a_level(page, page.frames[1].locator("canvas"))
    expect(page.get_by_text("Round over.")).to_be_visible()
    page.get_by_label("Jump to a level").select_option(label="My progress")
    expect_red(page, 2)
    page.goto(reverse("web:game", args=[other.game_id]))
    expect_red(page, 1)

    publishing.approve(submission=publishing.request_publishing(version=second, by=creator), by=admin)
    listing = Listing.objects.get()
    page.context.clear_cookies()
    page.goto(listing.get_absolute_url())
    expect_red(page, 1)
    canvas = play(page)
    with page.expect_request("**" + reverse("gallery:finish_round", args=[listing.slug])):  # A level finishes a round.
        win_a_level(page, canvas)
    page.wait_for_function(f"""{saves} === '{{"level":2}},{{"level":2}}'""")
    page.reload()
    expect_red(page, 2)
