"""Finds the emoji that a game uses and gives each an SVG, so that no player's font has a say in its pictures."""

import base64
import html
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, unquote

from harness.messages import say
from harness.project.emoji_sets import AS_EMOJI, FLAT, NOTICES, NOTO, TWEMOJI, EmojiArt, find_drawing
from harness.project.literals import unescaped
from harness.project.validate import InvalidGame

MAX_SPRITES = 1000
SIDE_PIXELS = 160
FLIPPED = " flipped"
# Wider than the emoji themselves; the sets decide.
PART = "[©®\u203c-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]\ufe0f?[\U0001f3fb-\U0001f3ff]?"
FLAG = "[\U0001f1e6-\U0001f1ff]{2}|\U0001f3f4[\U000e0020-\U000e007f]+"
EMOJI = re.compile(f"(?:{FLAG}|[0-9#*]\ufe0f?\u20e3|{PART}(?:\u200d{PART})*)(?:{FLIPPED})?")
BASE64_SVG = re.compile(r"data:image/svg[\w+;=-]*;base64,([A-Za-z0-9+/=]+)")
# An emoji in a text is Noto's, as it is in the judge's font. Only Twemoji has the flags of countries.
FOR_TEXTS = (NOTO, FLAT, TWEMOJI)
FOR_ADDRESSES = (FLAT, NOTO, TWEMOJI)


@dataclass(frozen=True)
class Sprites:
    svgs: dict[str, str]  # By the emoji as the game spells it.
    notice: str  # A JavaScript comment.


def _svg(drawing: EmojiArt, spelling: str) -> str:
    body = drawing.body
    if spelling.endswith(FLIPPED):
        body = f'<g transform="matrix(-1 0 0 1 {drawing.width} 0)">{body}</g>'
    size = f'width="{SIDE_PIXELS}" height="{SIDE_PIXELS}" viewBox="0 0 {drawing.width} {drawing.height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{body}</svg>'


def sprite_address(address: str) -> str | None:
    """The data: URL of an address that is an emoji."""
    drawing = EMOJI.fullmatch(address) and find_drawing(address.removesuffix(FLIPPED), *FOR_ADDRESSES)
    return f"data:image/svg+xml,{quote(_svg(drawing, address))}" if drawing else None


def _spellings(code: str) -> Iterator[str]:
    texts = [unescaped(code)]
    for encoded in BASE64_SVG.findall(code):
        with suppress(ValueError):
            texts.append(base64.b64decode(encoded).decode())
    for text in texts:
        # Nearly all of a game is ASCII, which is skipped far faster than it is matched.
        plain = html.unescape(unquote(text))
        for stretch in () if plain.isascii() else re.finditer(r"[^\0-\x7f]+", plain):
            start, end = max(0, stretch.start() - 1), stretch.end() + len(FLIPPED)
            yield from (found[0] for found in EMOJI.finditer(plain, start, end) if found.start() < stretch.end())


def find_sprites(code: str, addresses: Collection[str]) -> Sprites:
    """For a project's compiled code, and the addresses of its IMAGE_FILES. Raises InvalidGame."""
    flat = {address.removesuffix(FLIPPED).replace(AS_EMOJI, "") for address in addresses if EMOJI.fullmatch(address)}
    drawings = {}
    for spelling in dict.fromkeys(_spellings(code)):
        symbol = spelling.removesuffix(FLIPPED)
        drawing = find_drawing(symbol, *(FOR_ADDRESSES if symbol.replace(AS_EMOJI, "") in flat else FOR_TEXTS))
        if drawing and (not drawing.is_plain_text or AS_EMOJI in spelling or spelling in addresses):
            drawings[spelling] = drawing
        if len(drawings) > MAX_SPRITES:
            raise InvalidGame("build", [say("A game may use up to {limit} different emoji.", limit=MAX_SPRITES)])
    used = {drawing.emoji_set for drawing in drawings.values()}
    return Sprites(
        {spelling: _svg(drawing, spelling) for spelling, drawing in drawings.items()},
        "".join(f"/*! Includes pictures from {notice} */" for name, notice in NOTICES.items() if name in used),
    )
