"""Emoji come from the sets, however a game draws them."""

import base64
import gzip
import io
import json
import random
from urllib.parse import quote

import emoji
import pytest
from PIL import Image, ImageChops, ImageStat
from playwright.sync_api import sync_playwright

from harness.browser.chromium import find_browser
from harness.project.page import game_page
from harness.project.sprites import find_sprites, sprite_address
from harness.project.validate import InvalidGame
from tests.support.toy import toy

SVG = "<svg xmlns='http://www.w3.org/2000/svg' width='160' height='160' viewBox='-50 -50 100 100'>{}</svg>"
STORED = SVG.format("<text font-family='Noto Color Emoji' y='27' font-size='78' text-anchor='middle'>🍎</text>")
FORMS = {
    "stored": f"data:image/svg+xml,{STORED}",
    "encoded": f"data:image/svg+xml;charset=utf-8,{quote(STORED)}",
    "base64": f"data:image/svg+xml;base64,{base64.b64encode(STORED.encode()).decode()}",
    "centred": "data:image/svg+xml,"
    + SVG.format(
        "<g style='font-size:78px'><text x='0%' text-anchor='middle' dominant-baseline='central'>🍎</text></g>"
    ),
    "short": "🍎",
}
ART = toy(
    images=json.dumps(FORMS | {"left": "🦖", "right": "🦖 flipped"}),
    top="export const pictures = [];",
    init=f"pictures.push(...{[*FORMS, 'left', 'right']}.map(ctx.getImage));",
    background="g.fillStyle = '#fff'; g.fillRect(0, 0, 540, 960);",
    render="""s.pictures.forEach((image, at) => g.drawImage(image, (at % 5) * 100, at < 5 ? 0 : 100, 100, 100));
      Object.assign(g, { font: '78px sans-serif', textAlign: 'center', fillStyle: '#00f' });
      g.fillText('🍎', 50, 277);
      g.fillText('♥', 150, 277);
      g.fillText('Go 🍎 on', 370, 277, 300);""",
    fresh="Object.defineProperty(s, 'pictures', { value: pictures });",
    files={
        "rules.test.js": """export default { 'Texts stay whole'(game) {
          game.expect(game.texts.includes('Go 🍎 on') && Math.abs(game.find('🍎').x - 50) < 2); } };"""
    },
)


def cells(png):
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    return lambda column, row: picture.crop((column * 100, row * 100, column * 100 + 100, row * 100 + 100))


def distance(one, other):
    return sum(ImageStat.Stat(ImageChops.difference(one, other)).mean) / 3


def test_every_way_to_draw_an_emoji_takes_it_from_a_set_and_a_stored_picture_keeps_its_look(judge):
    judged = judge.judge(ART)
    assert judged.verdict.passed and judged.verdict.rules[0].status == "proved", judged.verdict.feedback
    cell = cells(judged.evidence["first-paint.png"])
    blank = Image.new("RGB", (100, 100), "white")
    apples = [cell(0, 0), cell(1, 0), cell(2, 0), cell(3, 0), cell(0, 2)]
    assert all(distance(apple, apples[0]) < 4 and distance(apple, blank) > 40 for apple in apples)
    assert distance(cell(4, 0), blank) > 40
    assert distance(cell(0, 1), cell(1, 1)) > 10
    assert distance(cell(0, 1), cell(1, 1).transpose(Image.Transpose.FLIP_LEFT_RIGHT)) < 1
    assert (0, 0, 255) in {colour for _, colour in cell(1, 2).getcolors(10_000)}

    def with_apple_as(body):
        start = judged.bundle.index('"\\ud83c\\udf4e":"')
        end = judged.bundle.index('/svg>"', start)
        return judged.bundle[:start] + f'"🍎":"{SVG.format(body)[:-5]}' + judged.bundle[end:]

    # No font has a green square for an apple, so wherever one shows, the bundle's picture was drawn.
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_browser()).new_page(
            viewport={"width": 540, "height": 996}
        )
        page.set_content(game_page(with_apple_as("<path fill='lime' d='M-50-50h100v100H-50z'/>")))
        page.wait_for_function("document.querySelector('canvas').getContext('2d').getImageData(5, 900, 1, 1).data[0]")
        cell = cells(page.locator("canvas").screenshot())
    for place in [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (0, 2), (3, 2)]:
        assert (0, 255, 0) in {colour for _, colour in cell(*place).getcolors(10_000)}, place


def test_a_bundle_holds_only_the_emoji_that_it_uses_with_their_notices(judge):
    plain = judge.build(toy(render="g.fillText('♥ ★ → 你好 50%', 9, 9); // 🍎"))
    assert "<svg xmlns" not in plain.replace("\\u003c", "<") and "Includes pictures" not in plain
    assert "LittleJS" in plain and "Permission is hereby granted" in plain
    bundle = judge.build(toy(images="{ fox: '🦊', flag: '🇨🇳' }", render=r"g.fillText('\u{1F34E}', 9, 9);"))
    for notice in ("Microsoft Corporation", "Permission is hereby granted", "Apache License", "CC BY 4.0"):
        assert notice in bundle
    assert len(gzip.compress(bundle.encode())) - len(gzip.compress(plain.encode())) < 5000


def test_every_emoji_is_found_in_a_text_and_serves_as_an_address():
    known = [
        symbol
        for symbol, entry in emoji.EMOJI_DATA.items()
        if entry["status"] == emoji.STATUS["fully_qualified"] and entry["E"] <= 15
    ]
    chosen = [*random.Random(1).sample(known, 300), "👉", "1️⃣", "#️⃣", "👨‍👩‍👧", "🏴󠁧󠁢󠁳󠁣󠁴󠁿", "©️"]
    assert set(find_sprites(json.dumps("得 x".join(chosen)), []).svgs) == set(chosen)
    assert all(map(sprite_address, chosen))
    assert not any(map(sprite_address, ["cat", "🐱🐱", "★", ""]))
    with pytest.raises(InvalidGame, match="1000 different emoji"):
        find_sprites(" ".join(known), [])
