"""A starter's design as a person reads it. The stored text is written for the models that review and change it."""

import json
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from generation.starters import STARTERS
from studio.web.wording import translate

SETTINGS = {
    "title": _("Title"),
    "tagline": _("Line under the title"),
    "language": _("Language"),
    "theme": _("Scenery"),
    "look": pgettext_lazy("of a game", "Look"),
    "music": _("Music"),
    "difficulty": _("Difficulty"),
    "scoreLabel": _("Name of the score"),
    "roundSeconds": _("Seconds in a round"),
    "target": _("Points to win"),
    "rows": _("Rows of bricks"),
    "hero": _("Hero"),
    "item": _("Prize"),
    "hazard": _("Danger"),
    "ball": _("Ball"),
    "shot": _("Ammunition"),
    "faces": _("Pictures"),
    "rival": _("Second player"),
    "levels": _("Number of levels"),
    "waves": _("Waves"),
    "questions": _("Questions"),
}
CHOICES: dict[str, dict[str, Any]] = {
    "language": {"en": "English", "zh": "中文"},
    "look": {
        "paper": pgettext_lazy("look", "paper"),
        "neon": pgettext_lazy("look", "neon"),
        "pixel": pgettext_lazy("look", "pixel"),
        "candy": pgettext_lazy("look", "candy"),
        "ink": pgettext_lazy("look", "ink"),
        "chalkboard": pgettext_lazy("look", "chalkboard"),
        "comic": pgettext_lazy("look", "comic"),
    },
    "music": {
        "theme": _("to suit the scenery"),
        "none": _("no music"),
        "calm": _("calm"),
        "happy": _("happy"),
        "adventure": _("adventure"),
        "tense": _("tense"),
        "spooky": _("spooky"),
        "dreamy": _("dreamy"),
        "eastern": _("eastern"),
    },
    "difficulty": {
        "easy": pgettext_lazy("difficulty", "easy"),
        "normal": pgettext_lazy("difficulty", "normal"),
        "hard": pgettext_lazy("difficulty", "hard"),
    },
    "theme": {
        "meadow": _("meadow"),
        "forest": _("forest"),
        "ocean": _("ocean"),
        "space": _("space"),
        "night": _("night"),
        "desert": _("desert"),
        "snow": _("snow"),
        "candy": _("candy"),
        "city": _("city"),
        "festival": _("festival"),
    },
}


@dataclass(frozen=True)
class StarterDesign:
    description: str
    settings: list[tuple[str, str]]


def starter_design(text: str) -> StarterDesign | None:
    """None for a design in prose, which is shown as it was written."""
    for starter in STARTERS.values():
        if text.startswith(starter.design_heading):
            settings = json.loads(text.removeprefix(starter.design_heading))
            rows = [(str(SETTINGS.get(name, name)), shown(name, value)) for name, value in settings.items() if value]
            return StarterDesign(translate(starter.description), rows)
    return None


def shown(name: str, value: Any) -> str:
    if name == "questions":
        return str(len(value))
    return " ".join(value) if isinstance(value, list) else str(CHOICES.get(name, {}).get(str(value), value))
