"""What there is to draw in a game, read from its assets.js, its core.js and its design."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import unquote

import emoji
from pydantic import JsonValue

from generation.llm.drawing import Shape
from generation.starters.kit import kit
from generation.starters.source import FACING_RIGHT
from harness.project.files import Files
from harness.project.literals import SOUND_PREFIX, NotLiteral, asset_addresses, exported_values, members, read_literal
from harness.project.sprites import FLIPPED
from harness.project.syntax import parse

MAX_FIGURES = 8
MAX_NOTE_CHARS = 240
BACKDROP = "backdrop"
BACKDROP_KEY = re.compile(r"backdrop|background|bg", re.IGNORECASE)
# These must fit a grid or their neighbours, or belong to the landscape that a drawn backdrop replaces.
NOT_A_FIGURE = re.compile(r"\b(decor|sheet|tiles?|floor|wall|ground|back|frame|button|panel)\b")
SVG_BOX = re.compile(r"viewBox=['\"][-\d.]+[ ,]+[-\d.]+[ ,]+([\d.]+)[ ,]+([\d.]+)")
SVG_SIZE = re.compile(r"width=['\"]([\d.]+)[a-z]*['\"] +height=['\"]([\d.]+)")
# A drawn picture's address says so, for the day when it is drawn again.
FACES_RIGHT = ";facing=right"


@dataclass(frozen=True)
class Subject:
    """All that a picture's prompt is made of. `look` and `theme` are the same for a whole game."""

    what: str
    shape: Shape
    look: str
    theme: str
    faces_right: bool = False
    notes: str = ""


def literal_addresses(files: Files) -> dict[str, str]:
    addresses = {}
    for key, node in asset_addresses(files["assets.js"]).items():
        with suppress(NotLiteral):
            addresses[key] = str(read_literal(node).value)
    return {key: each for key, each in addresses.items() if key != "BASE_URL" and not key.startswith(SOUND_PREFIX)}


def core_values(files: Files) -> dict[str, JsonValue]:
    values = {}
    for name, node in exported_values(parse(files["core.js"]).root_node):
        with suppress(NotLiteral):
            values[name] = read_literal(node).value
    return values


def is_backdrop(key: str) -> bool:
    return bool(BACKDROP_KEY.fullmatch(key))


def in_words(key: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z\d])|[_-]+", " ", key).lower()


def emoji_of(address: str) -> str:
    """The emoji that is all of a picture, or nothing."""
    found = re.fullmatch(r"data:image/svg[^<]*<svg[^>]*>\s*<text[^>]*>([^<]+)</text>\s*</svg>", unquote(address))
    symbol = found[1].strip() if found else address.removesuffix(FLIPPED)
    return symbol if emoji.is_emoji(symbol) else ""


def is_square_drawing(address: str) -> bool:
    """Whether it is an SVG that a square picture can stand in for."""
    svg = unquote(address).partition(">")[0] if address.startswith("data:image/svg") else ""
    size = SVG_BOX.search(svg) or SVG_SIZE.search(svg)
    return bool(size and size[1] == size[2])


def subject_for(files: Files, key: str, what: str, theme: str) -> Subject:
    """`what` as the picture `key` of this game."""
    values, address = core_values(files), literal_addresses(files).get(key, "")
    subject = Subject(what, "sprite", str(values.get("LOOK", "")), theme)
    if not is_backdrop(key):
        turned = FACES_RIGHT in address[:40] or address.endswith(FLIPPED) or emoji_of(address) in FACING_RIGHT
        return replace(subject, faces_right=turned)
    width, height = values.get("STAGE_WIDTH", 540), values.get("STAGE_HEIGHT", 960)
    ratio = width / height if isinstance(width, int | float) and isinstance(height, int | float) and height else 1
    return replace(subject, shape="landscape" if ratio > 1.2 else "portrait" if ratio < 0.83 else "square")


def subjects_of(files: Files, *, theme: str, design: str = "") -> dict[str, Subject]:
    """By key: the first figures, and the backdrop. An SVG of the coder's is drawn only if `design` speaks of it."""
    addresses = literal_addresses(files)
    subjects: dict[str, Subject] = {}
    for key, address in addresses.items():
        symbol, name = emoji_of(address), in_words(key)
        if len(subjects) == MAX_FIGURES or is_backdrop(key) or NOT_A_FIGURE.search(name):
            continue
        notes = clauses_on(design, [symbol] if symbol and symbol in design else [key, name])
        if symbol or (notes and is_square_drawing(address)):
            what = f"{in_words(emoji.demojize(symbol, delimiters=('', '')))} (the game's {name})" if symbol else name
            subjects[key] = replace(subject_for(files, key, what, theme), notes=notes)
    if key := next(filter(is_backdrop, addresses), BACKDROP if takes_a_backdrop(files) else ""):
        notes = clauses_on(design, ["background", "backdrop", "背景"])
        subjects[key] = replace(subject_for(files, key, "the place where the game is set", theme), notes=notes)
    return subjects


def clauses_on(design: str, names: list[str]) -> str:
    clauses = (clause.strip(" -*#") for clause in re.split(r"[\n;；。，、]|[.,] ", design))
    found = [clause for clause in clauses if any(name.lower() in clause.lower() for name in names)]
    return "; ".join(found)[:MAX_NOTE_CHARS]


def takes_a_backdrop(files: Files) -> bool:
    """The kit draws one if it is there. A game that goes through its pictures itself would take it for a figure."""
    own = "\n".join(text for name, text in files.items() if name not in (*kit(), "assets.js"))
    table = dict(exported_values(parse(files["assets.js"]).root_node)).get("IMAGE_FILES")
    return bool(table and table.type == "object" and "drawBackdrop(" in own and "IMAGE_FILES" not in own)


def with_pictures(files: Files, pictures: dict[str, str]) -> Files:
    """The game with these addresses in IMAGE_FILES. A key that it lacks goes last."""
    source = files["assets.js"]
    for key, address in pictures.items():
        literal = json.dumps(address)
        if node := asset_addresses(source).get(key):
            start, end = node.start_byte, node.end_byte
        else:
            table = dict(exported_values(parse(source).root_node))["IMAGE_FILES"]
            pairs = members(table)
            start = end = pairs[-1].end_byte if pairs else table.start_byte + 1
            literal = f"{',' if pairs else ''}\n  {key}: {literal}"
        source = (source.encode()[:start] + literal.encode() + source.encode()[end:]).decode()
    return files | {"assets.js": source}
