"""Content made in the browser with no JSON: a pasted word list for a class, and a painted level."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from modify.values.constants import read_constants
from studio.games.models import Version
from tests.support.browser import PHONE, assert_accessible, play, sign_in
from tests.support.forms_of_play import levels
from tests.support.replies import CLEAN

# Each word is a level, which a press at the right edge wins unless a wall stands in the way. The stage's red is the
# number of words, and its green the level.
GAME = {
    "core": """export const STAGE_WIDTH = 960; export const STAGE_HEIGHT = 540;
        export const WORDS = [ // Words
            { word: 'cat', meaning: '猫', points: 1 }, { word: 'dog', meaning: '狗', points: 1 }];
        export const MAPS = [ // Maps: # wall, . floor, @ player
            ['#####', '#@.o#', '#####'], ['#####', '#o.@#', '#####']];""",
    "top": "import { MAPS, WORDS } from './core.js';",
    "fresh": "Object.assign(s, { level: 1, levelCount: WORDS.length, word: WORDS[0].word });",
    "spec": {"driver": {"type": "tap-targets", "targetsPath": "targets"}},
    "play": """s.targets = [{ x: 920, y: 300 }];
        if (pointer.pressed && pointer.x > 800 && !MAPS[s.level - 1]?.[1].slice(1, 4).includes('#')) collect();""",
    "collect": """ctx.getEngine().audio.play('coin'); s.score += WORDS[s.level - 1].points - 1;
        if (s.level === WORDS.length) s.won = true; else s.word = WORDS[s.level++].word;""",
    "background": "g.fillStyle = `rgb(${s.levelCount},${s.level},130)`; g.fillRect(0, 0, 960, 540);",
    "render": "g.font = '60px sans-serif'; g.fillText(s.word, 300, 200);",
}
CORNER = "document.querySelector('canvas')?.getContext('2d').getImageData(5, 5, 1, 1).data"
PASTE = """(box, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


@pytest.fixture(scope="module")
def played(remembering_judge):
    files = levels(**GAME)
    judgement = remembering_judge.judge(files)
    assert judgement.verdict.passed, judgement.verdict.feedback
    return files, judgement


@pytest.fixture
def tune(page, creator, make_version):
    sign_in(page, creator)
    page.goto(reverse("web:game", args=[make_version(creator).game_id]) + "#tune")
    return page.locator("#tune")


def expect_game(page, *, words, level):
    page.locator("[data-game-frame]").content_frame.locator("#game-engine").wait_for()
    page.frames[1].wait_for_function(f"{CORNER}?.slice(0, 2).join() === '{words},{level}'")


def saved(page, tune, name):
    tune.get_by_role("button", name="Save as a new version").click()
    expect(page.locator("[data-version]")).to_have_text("v2")
    return read_constants(Version.objects.get(number=2).files)[name].value


def win_a_level(canvas):
    box = canvas.bounding_box()
    canvas.click(position={"x": box["width"] * 0.95, "y": box["height"] / 2}, delay=50)


def test_a_pasted_word_list_goes_to_a_class_and_its_results_come_back(studio_model, page, tune):
    studio_model.script["review-version"] = CLEAN
    sheet = '序号\t中文\t单词\t分值\r\n1\t苹果\tapple\t2\r\n2\t"它\'s\n""ok"""\t</script>\t３\r\n3\t梨\tpear\tfive\r\n'
    tune.get_by_label("Word, row 1").evaluate(PASTE, sheet)
    expect(tune.get_by_text("Words · 3 · points must be a number, not text.")).to_be_visible()
    page.reload()
    expect(tune.get_by_label("Points, row 3")).to_have_attribute("aria-invalid", "true")
    tune.get_by_label("Points, row 3").evaluate(PASTE, "1,500\r\n")
    expect(tune.get_by_text("“1,500” may mean 1.5 or 1500.")).to_be_visible()
    tune.get_by_label("Points, row 3").fill("5")
    tune.get_by_label("Points, row 3").press("Enter")
    expect(page.get_by_text("Unsaved preview")).to_be_visible()
    expect_game(page, words=3, level=1)
    assert_accessible(page)
    assert saved(page, tune, "WORDS") == [
        {"word": "apple", "meaning": "苹果", "points": 2},
        {"word": "</script>", "meaning": '它\'s\n"ok"', "points": 3},
        {"word": "pear", "meaning": "梨", "points": 5},
    ]
    expect(tune.locator(".changed")).to_have_count(0)

    page.get_by_role("link", name="Share").click()
    page.get_by_label("Ask players for a nickname").check()
    expect(page.get_by_text("Nobody has joined yet.")).to_be_visible()
    page.get_by_role("button", name="Make a link to version 2").click()
    expect(page.get_by_text("Open: version 2")).to_be_visible()
    assert "apple" in studio_model.asked("review-version")[0].text

    classroom = page.context.browser.new_context(viewport=PHONE)
    child = classroom.new_page()
    child.goto(page.locator("[data-address]").inner_text())
    for nickname, wins in (("=小明", 3), ("<b>Kim</b>", 1)):
        child.get_by_label("Your nickname").fill(nickname)
        child.get_by_role("button", name="Play").click()
        canvas = play(child)
        # The second child's connection is down until their page has been closed.
        classroom.set_offline(wins == 1)
        for level in range(1, wins + 1):
            expect_game(child, words=3, level=level)
            win_a_level(canvas)
        if wins == 3:
            expect(page.locator("[data-results]")).to_contain_text("10")
            child.get_by_role("button", name="Change player").click()
    expect(child.get_by_text("have not been sent yet")).to_be_visible()
    expect_game(child, words=3, level=2)
    address = child.url
    child.close()
    classroom.set_offline(False)
    child = classroom.new_page()
    child.set_viewport_size({"width": 1920, "height": 1080})
    child.goto(address)
    stage = child.locator(".stage").bounding_box()
    assert stage["width"] * stage["height"] > 0.6 * 1920 * 1080 and stage["y"] + stage["height"] <= 1080
    child.get_by_role("button", name="Full screen").click()
    child.wait_for_function("document.fullscreenElement?.matches('.stage')")
    classroom.close()

    expect(page.locator("[data-levels] tbody tr")).to_have_text(["1220", "2211", "3110"])
    expect(page.locator("[data-results] tbody th")).to_have_text(["=小明", "<b>Kim</b>"])
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert download.value.path().read_text("utf-8-sig").splitlines()[1].startswith('"\'=小明",2,10,3,1,1,')


def test_a_painted_level_is_previewed_and_one_that_cannot_be_won_is_caught(page, tune):
    page.set_viewport_size(PHONE)
    tune.get_by_label("Level to paint").select_option(label="Level 2")
    tiles = tune.get_by_role("application").locator("span")
    tiles.nth(7).click()
    expect(page.get_by_text("Unsaved preview")).to_be_visible()
    expect_game(page, words=2, level=2)
    tune.get_by_role("button", name="Save as a new version").click()
    expect(page.locator(".result")).to_contain_text("The bot could not win level 2.")

    page.get_by_role("tab", name="Tune").click()
    tune.get_by_role("group", name="Maps").get_by_role("button", name="Take back").click()
    tune.get_by_role("button", name="player").click()
    tiles.nth(7).click()
    tune.get_by_role("button", name="Add a column").click()
    tune.get_by_role("application").press("#")
    tune.get_by_role("application").press("@")
    assert_accessible(page)
    assert saved(page, tune, "MAPS") == [["#####", "#@.o#", "#####"], ["#####.", "#o@.#.", "#####."]]
