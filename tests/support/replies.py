"""Replies for the scripted model that take a job through each route."""

import json

from generation.replies.listing import show_files
from generation.rules.file import without_rules
from generation.starters import STARTERS
from generation.starters.kit import without_kit

# The shortest round that a starter has, as the files that a model would write.
GAME = without_rules(
    without_kit(STARTERS["clicker"].project(STARTERS["clicker"].config(title="Balloon Pop", target=5)))
)
SPEC = json.loads(GAME["play-spec.json"])
CLEAN = {"findings": []}
POPS = """"[1] A tap pops a balloon for a point"(game) {
  game.expect(game.until((view) => view.targets.length, 5000), "no balloon came");
  game.tap(game.view.targets[0]);
  game.expect(game.view.score === 1, `the score is ${game.view.score}`);
}"""
SHIP = {"score": 8, "matchesIdea": True, "verdict": "ship", "notes": "Clear and lively."}


def design_reply(spec=SPEC, *, title="Balloon Pop", theme="a child pops balloons", example="clicker"):
    return (
        f"Title: {title}\nTheme: {theme}\nExample: {example}\nRules: tap five balloons before the time is up.\n\n"
        f"```gatespec\n{json.dumps(spec)}\n```"
    )


def files_reply(files, explanation=""):
    return f"{explanation}\n\n{show_files(files)}"


def fill_reply(*, starter="clicker", subject="a child pops balloons", fits=True, **config):
    return {
        "starter": starter,
        "fits": fits,
        "subject": subject,
        "config": {"title": "Balloon Pop", "target": 5, **config},
    }


def finding(severity, issue="It is about dogs, not balloons."):
    return {"findings": [{"severity": severity, "issue": issue, "suggestion": "Follow the idea."}]}


def rules_reply(*rules, remark=""):
    return f'{remark}\n```js\nimport {{ LIVES }} from "./core.js";\nexport default {{\n{",".join(rules)}\n}};\n```'


def code_route(**overrides):
    """It has no rules, which would cost each test a second verdict; their author is asked twice."""
    script = {"design": design_reply(), "review": CLEAN, "code": files_reply(GAME), "rules": "I have none."}
    return script | {"player_text": SHIP, "player_vision": SHIP} | overrides


def starter_route(**overrides):
    return {"fill": fill_reply(), "review": CLEAN} | overrides
