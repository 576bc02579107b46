"""The small and the large inputs, and what the scripted model answers to them."""

import io
import json
import random
from dataclasses import dataclass
from typing import Any

import openpyxl
from PIL import Image

from harness.project.files import RULES_FILE, Files
from tests.support.batches import idea_in
from tests.support.changes import COMBO_RULE, GEMS, edits_reply, intent_plan, new_rules, rules_file, value_plan
from tests.support.drawings import artist
from tests.support.model import Request
from tests.support.photos import photo_game
from tests.support.problems import BONUS_RULE, GIVES_BONUS, logic_reply
from tests.support.replies import CLEAN, POPS, code_route, design_reply, rules_reply, starter_route
from tests.support.sounds import saved_as, tone

COMBO, NO_COMBO, NEW_RULE = "make later gems worth more", "pretend that later gems pay", "a second gem scores too"
GEM_RULE = """"{says}"(game) {{
  game.wait({ms});
  game.tap(game.view.gems[0]);
  game.expect(game.view.score === core.GEM_POINTS, `the score is ${{game.view.score}}`);
}}"""


@dataclass(frozen=True)
class Size:
    games: int
    versions: int
    has_photos: bool
    rules: int
    rows: int
    problems: int
    play_seconds: int
    players: int
    photo: tuple[int, int]
    tune_seconds: int
    ideas: int
    listed_models: int


SMALL = Size(
    games=30,
    versions=30,
    has_photos=False,
    rules=5,
    rows=5,
    problems=2,
    play_seconds=5,
    players=30,
    photo=(640, 480),
    tune_seconds=5,
    ideas=5,
    listed_models=5,
)
LARGE = Size(
    games=10_000,
    versions=500,
    has_photos=True,
    rules=50,
    rows=200,
    problems=90,
    play_seconds=1500,
    players=4900,
    photo=(4032, 3024),
    tune_seconds=200,
    ideas=1000,
    listed_models=500,
)


def table(size: Size) -> list[dict[str, Any]]:
    return [{"name": f"Gem {row}", "story": f"第{row}颗宝石来自很远的山洞", "price": row} for row in range(size.rows)]


def pasted_table(size: Size) -> str:
    return "\n".join("\t".join(map(str, row.values())) for row in table(size))


def album(size: Size) -> Files:
    """A game with rules and a table, and in the large size ten photos. Its verdict is short, so that the rest shows."""
    files = photo_game() if size.has_photos else GEMS
    rules = [GEM_RULE.format(says=f"A gem scores after {20 * n} ms", ms=20 * n) for n in range(1, size.rules + 1)]
    logic = files["game-logic.js"].replace("won: state.won,", "won: state.won, finest: CATALOGUE.at(-1).name,")
    return files | {
        "core.js": f"{files['core.js']}export const CATALOGUE = {json.dumps(table(size), indent=1)}; // Kinds of gem\n",
        "game-logic.js": logic.replace("import { GEM_POINTS,", "import { CATALOGUE, GEM_POINTS,"),
        RULES_FILE: rules_file(*rules),
    }


def photo(size: Size) -> bytes:
    """A speckled thing on a white table."""
    picture = Image.new("RGB", (200, 150), "white")
    picture.paste(Image.frombytes("RGB", (160, 110), random.Random(1).randbytes(160 * 110 * 3)), (20, 20))
    picture.resize(size.photo, Image.Resampling.BICUBIC).save(file := io.BytesIO(), "JPEG", quality=92)
    return file.getvalue()


def tune(size: Size) -> bytes:
    return saved_as(tone(seconds=size.tune_seconds), "ipod", "aac")


def workbook(size: Size) -> bytes:
    book = openpyxl.Workbook()
    for idea in ["创意", *(f"小猫戳破第{number}个气球" for number in range(size.ideas))]:
        book.active.append([idea])
    book.save(file := io.BytesIO())
    return file.getvalue()


def play(size: Size) -> str:
    """The pointer moves 20 times a second. Then a round is begun, and a key meets the bug of `problems.BUGGY`."""
    end = size.play_seconds * 60
    moves = [[frame, "move", frame % 540, frame % 960] for frame in range(1, end, 3)]
    bug = [[end, "press", 270, 480], [end + 4, "release", 270, 480], [end + 60, "keyDown", "Period"]]
    return json.dumps({"seed": 77, "inputs": moves + bug, "frames": end + 61})


def design(request: Request) -> str:
    """A batch refuses a theme that it has had."""
    return f"Asks:\n1. [play] pop balloons\n{design_reply(theme=idea_in(request))}"


def plan(request: Request) -> dict[str, Any]:
    words = request.text[request.text.rindex("\n#") :]
    if intent := next((intent for intent in (NO_COMBO, COMBO) if intent in words), None):
        return intent_plan("behavior", intent, asks=[intent], files=["game-logic.js"])
    if "Fix the error" in words:
        return intent_plan("behavior", "Fix the error", asks=["Fix the error"])
    return value_plan("DRIFT_SPEED", 20)


def rules(request: Request) -> str:
    if NEW_RULE in request.text:
        return new_rules(GEM_RULE.format(says=f"[1] {NEW_RULE}", ms=3000))
    if "GEM_POINTS" in request.text:
        return new_rules(COMBO_RULE)
    return BONUS_RULE if "ROUND_FRAMES" in request.text else rules_reply(POPS)


def rewrite(request: Request) -> str:
    if "ROUND_FRAMES" in request.text:
        return logic_reply(bonus=GIVES_BONUS)
    factor = "1" if NO_COMBO in request.text else "(1 + Math.floor(state.score / 50))"
    return edits_reply(
        "Done.", "game-logic.js", ("    state.score += GEM_POINTS;", f"    state.score += GEM_POINTS * {factor};")
    )


SCRIPT = (
    code_route(design=design, rules=rules)
    | starter_route()
    | {"plan": plan, "rewrite": rewrite, "fix": "I see nothing to mend.", "image": artist, "see": "red", "ping": "ok"}
    | {"review-version": CLEAN, "review-second": CLEAN}
)
