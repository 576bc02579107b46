"""Answers of a scripted image model, and a photo as a phone stores it."""

import base64
import io
import json
from pathlib import Path

from PIL import Image, ImageDraw

from generation.review.contents import read_data_url
from tests.support.model import Raw

# 4032 × 3024 in tiles of 512, with a quarter turn noted. Seen upright, it is red above and blue below.
HEIC = (Path(__file__).parent / "upright_12mp.heic").read_bytes()


def figure(colour="crimson", background="white", size=256):
    """A ball with an outline and a white eye, off centre."""
    picture = Image.new("RGBA", (size, size), background)
    pen, unit = ImageDraw.Draw(picture), size / 16
    pen.ellipse([2 * unit, 3 * unit, 12 * unit, 13 * unit], colour, "black", size // 40)
    pen.ellipse([6 * unit, 7 * unit, 8 * unit, 9 * unit], "white")
    return picture


def scenery():
    return Image.merge("RGB", [Image.linear_gradient("L"), Image.radial_gradient("L"), Image.new("L", (256, 256), 160)])


def png(picture):
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def picture_reply(picture, **fields):
    return Raw(json.dumps({"data": [{"b64_json": base64.b64encode(png(picture)).decode()}], **fields}))


def artist(request):
    return picture_reply(figure() if "One game sprite" in request.body["prompt"] else scenery())


def opened(address):
    return Image.open(io.BytesIO(read_data_url(address)[1])).convert("RGBA")
