import time

import pytest

from generation.starters import fill
from generation.starters.asks import asks_without_model
from generation.steps.read_design import read_design
from harness.project.spec import SpecError
from tests.support.model import refusal
from tests.support.replies import CLEAN, GAME, SHIP, code_route, design_reply, files_reply, fill_reply, starter_route

ASKS = "Asks:\n1. [play] pop balloons\n2. [look] at night\n3. [left out: Nothing is saved (yet).] remembers my level\n"


def standing(asks):
    return [(ask.says, ask.status) for ask in asks]


def sees(seen):
    return SHIP | {"looks": [{"ask": 1, "seen": seen, "note": "It is broad day."}]}


@pytest.mark.parametrize(
    "asks",
    [
        ASKS,
        "## Asks\n\n- pop balloons\n\n- at night (look)\n"
        "* **remembers my level** [Left-out：Nothing is saved (yet).]\n\n",
        "**Asks:** pop balloons；【look】at night\n[left out: Nothing is saved (yet).] remembers my level\n",
    ],
)
def test_the_asks_are_read_however_they_are_listed(asks):
    design = read_design(asks + design_reply(), "idea")

    assert [(ask.says, ask.kind, ask.status) for ask in design.asks] == [
        ("pop balloons", "play", "not_checked"),
        ("at night", "look", "not_checked"),
        ("remembers my level", "play", "left_out"),
    ]
    assert str(design.asks[2].reason) == "Nothing is saved (yet)." and design.text.startswith("Title: Balloon Pop")


def test_a_design_that_lists_no_asks_gets_the_ideas_clauses():
    design = read_design(design_reply(), "pop 1,000 cats and dogs with upgrades, and it remembers my level。要有音乐")

    says = ["pop 1,000 cats", "dogs", "with upgrades", "it remembers my level", "要有音乐"]
    assert [ask.says for ask in design.asks] == [f"{says[0]} and {says[1]}", *says[2:]]


@pytest.mark.parametrize("run", [" ", "\n", "-", "`", "[", "(look", "#", "* ", "Asks:\n", "gatespec"])
def test_a_reply_that_loops_is_read_quickly(run):
    started = time.process_time()
    for reply in ("Asks:\n1. " + run * 20_000 + "x\n" + design_reply(), run * 20_000):
        try:
            read_design(reply, "idea")
        except SpecError:
            continue

    assert time.process_time() - started < 2


@pytest.mark.parametrize(
    ("idea", "left_out"),
    [
        ("a cat catches falling fish", []),
        ("Please, make me a game where a cat catches fish, at night, and avoids the bombs. Thanks!", []),
        ("pop 12 balloons in 20 seconds, called “Pop 99”", []),
        ("a cat catches fish with upgrades, and it remembers my level", ["with upgrades", "it remembers my level"]),
        ("小猫接住掉下来的鱼，可以升级，越玩越暗", ["可以升级", "越玩越暗"]),
        ("pop 5000 balloons", ["pop 5000 balloons"]),
    ],
)
def test_with_no_model_a_clause_that_the_starter_does_not_follow_is_left_out(idea, left_out):
    asks = asks_without_model(idea, fill(idea))

    assert [ask.says for ask in asks if ask.status == "left_out" and ask.reason] == left_out
    assert {ask.status for ask in asks} <= {"left_out", "not_checked"}


def test_an_ask_that_is_left_out_or_overlooked_is_listed_and_the_game_is_only_playable(create):
    overlooked = CLEAN | {"unlisted": ["a golden balloon"]}

    run = create(code_route(design=ASKS + design_reply(), review=overlooked, player_vision=sees(True)))

    report = run.creation.report
    assert standing(report.asks)[1:] == [
        ("at night", "seen"),
        ("remembers my level", "left_out"),
        ("a golden balloon", "not_checked"),
    ]
    assert (report.decision, report.label) == ("accept", "playable")
    assert "a golden balloon" in run.model.asked("code")[0].text


@pytest.mark.parametrize(
    ("answers", "status"),
    [
        ([sees(False), sees(True)], "seen"),
        ([sees(False), refusal(400, "no")], "not_met"),
        ([sees(True) | {"verdict": "fix"}, sees(None)], "not_checked"),
    ],
)
def test_a_look_is_seen_only_in_the_build_that_is_kept(create, answers, status):
    renamed = files_reply({"core.js": GAME["core.js"].replace("Balloon Pop", "Party Pop")})

    run = create(
        code_route(design="Asks:\n1. [look] at night\n" + design_reply(), player_vision=answers, polish=renamed)
    )

    assert standing(run.creation.report.asks) == [("at night", status)]
    assert run.creation.report.label == ("playable" if status == "not_met" else "verified")


def test_a_starters_own_rules_prove_the_asks_that_the_model_names_them_for(create):
    asks = [{"says": "pop balloons", "rules": list(range(99))}, {"says": "in a hurry", "rules": [99]}]

    run = create(starter_route(fill=fill_reply() | {"asks": asks}), route="starter")

    report = run.creation.report
    assert standing(report.asks) == [("pop balloons", "proved"), ("in a hurry", "not_checked")]
    assert report.asks[0].proved_by[0] in run.model.asked("fill")[0].text and report.label == "verified"


@pytest.mark.parametrize(
    ("fits", "unattended", "status", "decision"),
    [(True, True, "left_out", "accept"), (False, False, "not_met", "accept"), (False, True, "not_met", "kill")],
)
def test_what_a_starter_does_not_do_is_listed_and_a_batch_takes_no_misfit(create, fits, unattended, status, decision):
    asks = [{"says": "pop balloons", "unmet": None}, {"says": "with upgrades", "unmet": "It has none."}]

    run = create(starter_route(fill=fill_reply(fits=fits) | {"asks": asks}), route="starter", unattended=unattended)

    report = run.creation.report
    assert (standing(report.asks)[1], report.label, report.decision) == (
        ("with upgrades", status),
        "playable",
        decision,
    )
    assert report.reason == ("not_as_asked" if decision == "kill" else None)
