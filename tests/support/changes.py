"""A small game with a layout, a picture and a short round, and what a model might plan for it."""

import io
from pathlib import Path

from PIL import Image

from harness.project.files import read_project
from tests.support.replies import files_reply

GEMS = read_project(Path(__file__).parent.parent / "modify" / "gems")
COMBO_LOGIC = GEMS["game-logic.js"].replace("+= GEM_POINTS;", "+= GEM_POINTS * (1 + Math.floor(state.score / 50));")
COMBO_REPLY = files_reply({"game-logic.js": COMBO_LOGIC}, "Gems are worth more as the score rises.")
COMBO_RULE = """"[1] The sixth gem is worth double"(game) {
  for (let count = 0; count < 6; count++) game.tap(game.view.gems[0]);
  game.expect(game.view.score === 7 * core.GEM_POINTS, `the score is ${game.view.score}`);
}"""
FIRST_GEM_RULE = """"A gem scores its points"(game) {
  game.tap(game.view.gems[0]);
  game.expect(game.view.score === core.GEM_POINTS, `the score is ${game.view.score}`);
}"""


def rules_file(*rules):
    return f'import * as core from "./core.js";\nexport default {{\n{",".join(rules)}\n}};\n'


def new_rules(*rules):
    return f"```js\n{rules_file(*rules)}```"


def edits_reply(explanation, name, *pairs):
    edits = "".join(f"<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n" for old, new in pairs)
    return f"{explanation}\n\n### {name}\n```js\n{edits}```\n"


def value_plan(id, value, *, kind="config", risk="low", **payload):
    return {
        "category": kind,
        "target": {"kind": kind, "id": id},
        "payload": {"value": value, **payload},
        "riskLevel": risk,
        "rationale": "As you asked.",
    }


def intent_plan(category, intent, **payload):
    return {"category": category, "payload": {"intent": intent, **payload}, "riskLevel": "low"}


def picture_file(size=(64, 64), colour="orange", format="PNG", mode="RGB", **options):
    content = io.BytesIO()
    Image.new(mode, size, colour).save(content, format, **options)
    return content.getvalue()
