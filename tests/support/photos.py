"""A game with ten photos."""

import io
import json
import random

from PIL import Image

from modify.pictures import sprite_url
from tests.support.changes import GEMS


def photo(seed):
    """Soft shapes with grain: about 90 KB as a sprite, and as hard to compress as a photograph."""
    noise = random.Random(seed).randbytes
    shapes, grain = (Image.frombytes("RGB", (side, side), noise(side * side * 3)) for side in (12, 512))
    content = io.BytesIO()
    Image.blend(shapes.resize(grain.size, Image.Resampling.BICUBIC), grain, 0.19).save(content, "BMP")
    return sprite_url("photo.bmp", content.getvalue())


def photo_game():
    """The first photo fills the stage, and every gem is a photo, so a gem's size shows in each screenshot."""
    pictures = {"gem" if number == 0 else f"photo{number}": photo(number) for number in range(10)}
    backdrop = (
        "render(g) { g.drawImage(ctx.getImage('photo1'), 0, 0, 540, 960); state.gems.forEach(({ x, y }, n) => "
        "g.drawImage(ctx.getImage(`photo${2 + ((n + state.score / 10) % 8)}`), x - 40, y - 40, GEM_SIZE, GEM_SIZE));"
        " g.fillText(`${state.score} ${state.phase}`, 20, 40); },"
    )
    logic = GEMS["game-logic.js"].replace("render: (g) => draw(g, state, ctx.getImage('gem')),", backdrop)
    assets = f"export const BASE_URL = '';\nexport const IMAGE_FILES = {json.dumps(pictures, indent=2)};\n"
    return GEMS | {"assets.js": assets, "game-logic.js": logic.replace("import { draw }", "import {}")}
