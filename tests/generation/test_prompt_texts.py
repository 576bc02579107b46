"""The prompts say what the code does."""

from typing import get_args

from generation.prompts import FOLDER
from harness.project.scan import ADVICE
from harness.project.spec import Driver, PlaySpec
from tests.support.replies import code_route, design_reply


def text(name):
    return (FOLDER / name).read_text(encoding="utf-8")


def test_every_driver_field_and_banned_name_is_taught():
    drivers = get_args(Driver)
    names = [get_args(driver.model_fields["type"].annotation)[0] for driver in drivers]
    names += [field.alias for model in (*drivers, PlaySpec) for field in model.model_fields.values()]

    assert {name for name in names if f"`{name}`" not in text("parts/drivers.md")} == {"type", "driver", "inputs"}
    assert [name for name in ADVICE if f"`{name}`" not in text("parts/contract.md")] == []


def test_the_first_message_of_each_prompt_is_the_same_for_every_game(create):
    snake = design_reply({"driver": {"type": "policy"}, "visible": ["head"]}, title="贪吃蛇", example="snake")
    runs = [
        create(code_route(code="Nothing.", fix="Nothing."), idea="balloons"),
        create(code_route(design=snake, code="No.", fix="No."), idea="贪吃蛇", banned=["蛇"]),
    ]

    for prompt_id in ("design", "review", "code", "fix"):
        first, second = (run.model.asked(prompt_id)[0].body["messages"] for run in runs)
        assert first[0] == second[0] and first[1] != second[1]
    assert "export default function bot" in runs[1].model.asked("code")[0].body["messages"][1]["content"]
