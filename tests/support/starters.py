"""Random valid settings for the starters, with texts chosen to hurt."""

from functools import cache

import emoji

from generation.starters.config import NEWEST_EMOJI_VERSION
from harness.project.spec import parse_spec

TEXTS = [
    "undefined NaN [object Object]",
    "\"; throw 1; // `${x}` \\ '",
    "</script><!-- {{ 7*7 }} {% raw %}",
    "".join(f"小猫接住第{n}条鱼，" for n in range(10)),
    "".join(f"WM{n}" for n in range(30)),
    "Math.random() window.fetch 🐈 لعبة",
]


def can_be_won(files):
    return parse_spec(files["play-spec.json"]).form != "endless"


@cache
def symbols():
    return sorted(
        symbol
        for symbol, entry in emoji.EMOJI_DATA.items()
        if entry["status"] == emoji.STATUS["fully_qualified"]
        and entry["E"] <= NEWEST_EMOJI_VERSION
        and "skin_tone" not in entry["en"]
    )


def random_config(starter, rng):
    """Every field is drawn from its JSON Schema, and numbers are at a limit half of the time."""
    pictures = rng.sample(symbols(), 10)

    def draw(field):
        if "enum" in field:
            return rng.choice(field["enum"])
        if field["type"] == "integer":
            low, high = field["minimum"], field["maximum"]
            return rng.choice([low, high, rng.randint(low, high), rng.randint(low, high)])
        if field["type"] == "array" and field["items"]["type"] == "object":
            texts = [[text[:80] for text in rng.sample(TEXTS, rng.randint(3, 6))] for _ in range(rng.randint(1, 6))]
            return [{"question": asked, "answer": right, "wrong": wrong} for asked, right, *wrong in texts]
        if field["type"] == "array":
            return pictures[: rng.randint(field["minItems"], field["maxItems"])]
        return pictures.pop() if field.get("format") == "emoji" else rng.choice(TEXTS)[: field["maxLength"]]

    fields = starter.config.model_json_schema()["properties"]
    return starter.config.model_validate({name: draw(field) for name, field in fields.items()})


def undrawn_texts(config, verdict):
    """Those of the start screen and the score that were never drawn whole, however their lines were broken."""

    def squeezed(text):
        return "".join(text.replace("\u2060", "").split())

    drawn, prompt = squeezed("".join(verdict.texts)), {"en": "Tap to play", "zh": "点击开始"}[config.language]
    return [text for text in (config.title, config.score_label, prompt) if squeezed(text) not in drawn]
