"""Turns a starter's folder and its settings into a project. Settings only ever become JavaScript literals."""

import json
import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from generation.starters.config import Difficulty, StarterConfig
from generation.starters.kit import kit
from generation.starters.themes import THEMES
from harness.project.files import RULES_FILE, Files
from harness.project.sprites import FLIPPED

GAMES = Path(__file__).parent / "games"
FILLED_FILES = ("core.js", "assets.js", RULES_FILE)
PACES: dict[Difficulty, float] = {"easy": 0.8, "normal": 1, "hard": 1.25}
# Emoji seen from the side face left, apart from these.
FACING_RIGHT = frozenset(("🚀", "✈️", "🛩️", "🛫", "🛬"))


def text_literal(text: str) -> str:
    # Drawn "undefined" means a bug to the judge. A word joiner, which is invisible, marks it as the author's own word.
    text = re.sub(r"u(?=ndefined)|N(?=aN)|\[(?=object)", "\\g<0>\u2060", text)
    return json.dumps(text, ensure_ascii=False).replace("\u2060", r"\u2060").replace("<", r"\u003c")


def picture_literal(symbol: str, *, face_right: bool = False) -> str:
    """An emoji as an image, so that a creator can swap it for any other picture."""
    return json.dumps(symbol + FLIPPED * (face_right and symbol not in FACING_RIGHT), ensure_ascii=False)


TEMPLATES = Environment(
    loader=FileSystemLoader(GAMES), undefined=StrictUndefined, keep_trailing_newline=True, trim_blocks=True
)
TEMPLATES.filters.update(text=text_literal, picture=picture_literal)


def read_scripts(folder: str) -> Files:
    paths = sorted(path for path in (GAMES / folder).iterdir() if path.suffix in (".js", ".json"))
    return {path.name: path.read_text(encoding="utf-8") for path in paths}


def make_project(folder: str, config: StarterConfig) -> Files:
    values = {
        **dict(config),
        "scenery": THEMES[config.theme],
        "pace": PACES[config.difficulty],
        "t": lambda english, chinese: chinese if config.language == "zh" else english,
    }
    filled = {name: TEMPLATES.get_template(f"{folder}/{name}.jinja").render(values) for name in FILLED_FILES}
    return filled | read_scripts(folder) | kit()
