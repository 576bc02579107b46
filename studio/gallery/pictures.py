"""The pictures that lead to a game: its QR code, and the card that a chat app shows for its link."""

import io
from functools import lru_cache

import segno
from PIL import Image, ImageEnhance, ImageFilter, ImageOps

CARD_SIZE = (1200, 630)


@lru_cache(maxsize=256)
def qr_code(url: str) -> str:
    """A PNG, which can be saved or held to be read, as a `data:` URL. Black on white also on a dark page."""
    return str(segno.make_qr(url, error="m").png_data_uri(scale=16))


def shape_of(screenshot: bytes) -> float:
    width, height = Image.open(io.BytesIO(screenshot)).size
    return width / height


@lru_cache(maxsize=16)
def preview_card(screenshot: bytes) -> bytes:
    """The whole screenshot on a blur of itself, as a JPEG. An app would crop a portrait one to a strip."""
    shot = Image.open(io.BytesIO(screenshot)).convert("RGB")
    blur = ImageOps.fit(shot, (120, 63)).filter(ImageFilter.GaussianBlur(4))
    card = ImageEnhance.Brightness(blur).enhance(0.6).resize(CARD_SIZE)
    whole = ImageOps.contain(shot, CARD_SIZE)
    card.paste(whole, ((card.width - whole.width) // 2, (card.height - whole.height) // 2))
    content = io.BytesIO()
    card.save(content, "JPEG", quality=85)
    return content.getvalue()
