"""The prompts and the number of calls follow the size of the idea."""

import pytest

from generation.create import MAX_IDEA_CHARS
from generation.guides import SIGNS, guides_for
from generation.llm import Limits
from generation.prompts import FOLDER, quoted
from generation.replies.labels import count_listed
from tests.support.memory_store import MemoryStore
from tests.support.model import refusal
from tests.support.replies import GAME, SPEC, code_route, design_reply, files_reply

STAGES = "Coding stages:\n1. The balloons\n2. A shop, in shop.js\n3. Bees, in bees.js\n"
IMPORT = 'import { render } from "./render.js";'
WORD_LIST = ("A balloon game with these words:\n" + "".join(f"word{n}, 词{n}\n" for n in range(2000)))[:MAX_IDEA_CHARS]


def designed(lines, spec=SPEC):
    return design_reply(spec).replace("\n\n```gatespec", f"\n{lines}\n```gatespec")


def adds(name, after=IMPORT):
    """A new file, and the edit that imports it."""
    edit = f'<<<<<<< SEARCH\n{after}\n=======\n{after}\nimport "./{name}";\n>>>>>>> REPLACE'
    return files_reply({name: "export const ready = true;\n"}) + f"\n\n### game-logic.js\n```js\n{edit}\n```"


def test_a_large_game_is_written_in_stages_that_each_build_and_goes_on_after_a_fault(create):
    store, script = MemoryStore(), code_route(design=designed(STAGES))
    broken = adds("shop.js").replace("true", "Math.random()")
    mended = files_reply({"shop.js": "export const ready = true;\n"})

    first = create(script | {"stage": [broken, refusal(401, "bad key")], "fix": mended}, store=store)
    second = create(script | {"stage": adds("bees.js")}, store=store)

    assert first.outcome.infra and second.outcome.succeeded
    assert " ".join(second.path[3:]) == "code build stage build repair build stage build play panel decide"
    assert {"shop.js", "bees.js"} < set(second.creation.files)
    assert "stage 1 of the design's 3" in first.model.asked("code")[0].text
    assert "stage 2 of the design's 3" in first.model.asked("fix")[0].text
    assert [request.prompt_id for request in second.model.requests][:1] == ["stage"]
    assert "Now being written" not in second.model.asked("rules")[0].text


@pytest.mark.parametrize(("calls", "due"), [(8, "stages 1 to 2 of"), (7, None)])
def test_stages_are_joined_when_the_job_has_too_few_calls(create, calls, due):
    script = code_route(design=designed(STAGES), stage=refusal(401, "bad key"), code="Nothing.", fix=refusal(401, "no"))

    request = create(script, models={"limits": Limits(calls=calls)}).model.asked("code")[0].text

    assert due in request if due else "Now being written" not in request


def test_a_refused_edit_is_shown_to_the_next_repair_with_the_fault_that_it_was_for(create):
    faulty = GAME | {"render.js": GAME["render.js"] + "Math.random();\n"}
    misquoted = adds("shop.js", after=f"{IMPORT}\nconst neverWritten = 1;")

    run = create(code_route(code=files_reply(faulty), fix=[misquoted, refusal(401, "bad key")]))

    earlier, now = run.model.asked("fix")[1].text.split("# The failure to mend now")
    assert "not in the file (const neverWritten = 1;)" in now and 'import "./shop.js";' in now
    assert "whole file" not in now
    assert "may not be mended yet" in earlier and "### shop.js" in earlier


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (STAGES, 3),
        ("**Coding stages:** 1. towers at 2.5 px/s 2) waves", 2),
        ("Coding stages：1、核心；2、商店", 2),
        ("Coding stages:\nStage 1: core\nStage 2: shop\nBot: 3. taps", 2),
        ("Coding stages: none\nRules:\n1. one\n2. two", 0),
        ("Stages: 1. forest 2. cave", 0),
    ],
)
def test_the_stages_are_counted_as_models_list_them(text, count):
    assert count_listed(text, "coding stages") == count


def test_only_the_guides_that_a_game_needs_are_shown(create):
    story = designed("Uses: story, saves", {"form": "open", "driver": {"type": "policy"}})
    small, large = (
        create(code_route(design=design, code=refusal(401, "bad key"))).model.asked("code")[0].text
        for design in (designed("Uses: none"), story)
    )

    headings = ["# An open game", "# A story", "# Saves", "# Buttons", "# Physics", "# Typing"]
    assert [heading in large for heading in headings] == [True] * 4 + [False] * 2
    assert not any(heading in small for heading in headings)
    assert guides_for("", GAME | {"world.js": "import { World } from 'planck';"}) == {"round", "physics"}
    assert all(f'"{name}" in guides' in (FOLDER / "parts/guides.md").read_text("utf-8") for name in SIGNS)


def test_the_longest_idea_reaches_every_role_whole(create):
    run = create(code_route(), idea=WORD_LIST)

    assert run.outcome.succeeded and len({request.role for request in run.model.requests}) == 6
    assert all(quoted(WORD_LIST) in request.text for request in run.model.requests)
    *wishes, words = (ask.says for ask in run.creation.report.asks)
    assert wishes == ["A balloon game", "with these words:"] and "word1000" in words
