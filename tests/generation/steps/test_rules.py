"""A new game's rules, from their author through the repair loop to its label."""

import threading

import pytest

from generation.llm import Limits
from generation.rules.author import read_reply
from generation.rules.file import UnusableRules
from tests.support.model import refusal
from tests.support.replies import GAME, POPS, SHIP, code_route, design_reply, files_reply, rules_reply

SAYS = "A tap pops a balloon for a point"
LOGIC = GAME["game-logic.js"]
DOUBLE = LOGIC.replace("round.award(hit)", "round.award(hit, 2)")
WRONG = POPS.replace("=== 1", "=== 3")
IDLE = '"[1] Lives start full"(game) { game.expect(game.view.lives === LIVES, "they do not"); }'
THROWS = '"Moles come up"(game) { game.expect(game.view.moles.length, "none"); }'
UNREACHED = '"A miss is free"(game) { game.need(false, "no miss"); }'


def script(*rules, logic=LOGIC, **overrides):
    design = "Asks:\n1. [play] pop balloons\n" + design_reply()
    code = files_reply(GAME | {"game-logic.js": logic})
    return code_route(**{"design": design, "code": code, "rules": rules_reply(*rules)} | overrides)


def ending(run):
    report = run.creation.report
    rules = {rule.says: rule.status for rule in report.play_report.rules}
    return report.decision, report.label, report.asks[0].status, rules


def test_the_author_works_beside_the_panel_never_sees_the_logic_and_proves_the_ask(create):
    all_three = threading.Barrier(3, timeout=60)

    def together(reply):
        return lambda request: (all_three.wait(), reply)[1]

    run = create(script(rules=together(rules_reply(POPS)), player_text=together(SHIP), player_vision=together(SHIP)))

    assert " ".join(run.path) == "design review triage code build play panel play look decide"
    assert ending(run) == ("accept", "verified", "proved", {SAYS: "proved"})
    assert run.creation.report.asks[0].proved_by == [SAYS]
    [request] = run.model.asked("rules")
    assert all(part in request.text for part in ("pop balloons", "tap five balloons", "TAP_SLACK", '"targets":['))
    assert len(request.images) == 1 and "roomiest" not in request.text


def test_a_rule_that_holds_on_a_frozen_game_goes_back_once_and_proves_nothing(create):
    run = create(script(IDLE))

    assert ending(run) == ("accept", "verified", "not_checked", {"Lives start full": "proved"})
    assert "stands still after the start tap" in run.model.asked("rules")[1].text and len(run.model.asked("rules")) == 2


def test_bad_rules_go_back_once_and_one_that_still_throws_is_dropped(create):
    run = create(script(POPS, THROWS, UNREACHED))

    assert ending(run) == ("accept", "verified", "proved", {SAYS: "proved", "A miss is free": "unreached"})
    _, again = run.model.asked("rules")
    assert "view.moles" in again.text and "no miss" in again.text and not run.model.asked("fix")


def test_a_file_that_throws_as_it_loads_goes_to_its_author_and_not_to_the_coder(create):
    unloadable = rules_reply(POPS.replace("5000", "patience")).replace("export", "const patience = SLOW * 2;\nexport")

    run = create(script(rules=[unloadable, rules_reply(POPS)]))

    assert ending(run) == ("accept", "verified", "proved", {SAYS: "proved"})
    assert "SLOW is not defined" in run.model.asked("rules")[1].text and not run.model.asked("fix")


def test_a_broken_rule_is_repaired_by_a_coder_who_cannot_edit_it(create):
    cheat = files_reply({"rules.test.js": f"export default {{ '{SAYS}'(game) {{ game.expect(true); }} }};"})

    run = create(script(POPS, logic=DOUBLE, fix=[cheat, files_reply({"game-logic.js": LOGIC})]))

    assert ending(run) == ("accept", "verified", "proved", {SAYS: "proved"})
    first, second = run.model.asked("fix")
    assert "the score is 2" in first.text and "not yours to write" in second.text
    assert run.creation.files["game-logic.js"] == LOGIC and "score === 1" in run.creation.files["rules.test.js"]


def test_a_disputed_rule_is_corrected_by_its_author(create):
    corrected = POPS.replace(SAYS, "A pop scores")

    run = create(script(rules=[rules_reply(WRONG), rules_reply(corrected)], fix="**DISPUTE 1:** The design gives 1."))

    assert ending(run) == ("accept", "verified", "proved", {"A pop scores": "proved"})
    assert all(part in run.model.asked("rules")[1].text for part in ("The design gives 1.", "the score is 1"))
    assert [dispute.corrected for dispute in run.creation.report.disputes] == [True]


@pytest.mark.parametrize("answer", ["The design says one point.", rules_reply(POPS), refusal(400, "down")])
def test_an_upheld_rule_cannot_be_disputed_again_and_leaves_the_game_playable(create, answer):
    run = create(script(logic=DOUBLE, rules=[rules_reply(POPS), answer], fix="DISPUTE 1: Two is nicer."))

    assert ending(run) == ("accept", "playable", "not_met", {SAYS: "broken"})
    assert len(run.model.asked("rules")) == 2 and "it stands" in run.model.asked("fix")[1].text


@pytest.mark.parametrize(
    "trouble",
    [
        {"fix": files_reply({"game-logic.js": DOUBLE + "Math.random();"})},
        {"fix": refusal(500, "down")},
        {"models": {"limits": Limits(calls=6)}},
    ],
)
def test_rules_never_cost_a_playable_game(create, trouble):
    run = create(script(POPS, logic=DOUBLE, fix=trouble.get("fix", "")), models=trouble.get("models"))

    assert ending(run) == ("accept", "playable", "not_met", {SAYS: "broken"})
    assert run.creation.files["game-logic.js"] == DOUBLE and "mid-play.png" in run.creation.judgement.evidence
    assert "the score is 2" in str(run.creation.report.asks[0].reason)


def test_a_repair_that_only_keeps_a_broken_rule_from_being_reached_is_no_repair(create):
    needs_lives = POPS.replace("{\n", '{\n  game.need(game.view.lives, "no lives");\n', 1)
    hidden = DOUBLE.replace("...round.view(),", "...round.view(), lives: null,")

    run = create(script(needs_lives, logic=DOUBLE, fix=files_reply({"game-logic.js": hidden})))

    assert ending(run) == ("accept", "playable", "not_met", {SAYS: "broken"})


def test_an_error_that_only_a_rule_finds_keeps_the_game_from_being_verified(create):
    secret = "if (pointer.pressed && pointer.x === 7 && pointer.y === 7) state.missing.length;\n    const pacedDt"
    corner = '"[1] A miss is free"(game) { game.tap({ x: 7, y: 7 }); game.expect(game.view.score === 0, "it paid"); }'

    run = create(script(corner, logic=LOGIC.replace("const pacedDt", secret), fix="No idea."))

    assert ending(run) == ("accept", "playable", "not_met", {})
    assert "Gate B" in str(run.creation.report.asks[0].reason)


def test_a_batch_kills_a_game_with_a_broken_rule_but_not_for_the_gateways_fault(create):
    killed = create(script(POPS, logic=DOUBLE, fix="No idea."), unattended=True)
    halted = create(script(POPS, logic=DOUBLE, fix=refusal(500, "down")), unattended=True)

    assert (killed.outcome.reason, halted.outcome.infra) == ("not_as_asked", True)
    assert SAYS in str(killed.outcome.message)


@pytest.mark.parametrize("bad", ["I cannot.", rules_reply("'a'(game) {"), rules_reply(IDLE).replace("LIVES", "LIFE")])
def test_an_unusable_file_is_asked_for_again_once(create, bad):
    mended, never = create(script(rules=[bad, rules_reply(POPS)])), create(script(rules=bad))

    assert ending(mended)[2] == "proved" and "could not be used" in mended.model.asked("rules")[1].text
    assert ending(never) == ("accept", "verified", "not_checked", {})


def test_a_reply_is_read_for_its_rules_and_their_asks():
    written = read_reply("setUp();\nexport default { '【1，3】 猫 吃鱼': (game) => 1, async plain(game) {} };")

    assert written.asks == {"猫 吃鱼": {1, 3}, "plain": set()} and "setUp" not in written.file.text
    with pytest.raises(UnusableRules):
        read_reply("export default { [`a ${1}`](game) {} };")
